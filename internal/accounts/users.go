package accounts

import (
	"cmp"
	"context"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/input"
	"belay/internal/live"
	"belay/internal/words"
)

// MayEnter reports whether whoever proves this address is let in: they have an
// account or an invitation, or sign-up is open.
func (s *Service) MayEnter(ctx context.Context, q *db.Queries, email string) (bool, error) {
	if s.OpenSignUp {
		return true, nil
	}
	return q.AddressIsKnown(ctx, email, s.Store.Now())
}

// Prove returns the account of someone who has just shown that the address is
// theirs, making it if need be. If a copied invitation link made the account,
// whoever held that link is signed out: it may have been someone else.
func (s *Service) Prove(ctx context.Context, tx *db.Tx, email, name string) (db.User, error) {
	user, err := tx.UserByEmail(ctx, email)
	if db.IsMissing(err) {
		return tx.CreateUser(ctx, email, usableName(name, email), tx.Now)
	}
	if err != nil || !user.IsUnproven {
		return user, err
	}
	s.Hub.Announce(tx, user.ID, live.People)
	if err := tx.DeleteOtherSessions(ctx, user.ID, 0); err != nil {
		return db.User{}, err
	}
	return user, tx.SetUserUnproven(ctx, false, user.ID)
}

// usableName falls back on the start of the address.
func usableName(name, email string) string {
	local, _, _ := strings.Cut(email, "@")
	return words.Clip(cmp.Or(new(input.Form).OptionalLine("name", name, maxName), local), maxName)
}

// Rename changes the person's own name.
func (s *Service) Rename(ctx context.Context, person access.Actor, name string) error {
	var form input.Form
	if name = form.Line("name", name, maxName); form.Err != nil {
		return form.Err
	}
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		s.Hub.Announce(tx, person.User, live.People)
		return tx.RenameUser(ctx, name, person.User)
	})
}

// Account is what a person's own page shows.
type Account struct {
	Invitations []Invitation
	Sessions    []db.UserSessionsRow
	Identities  []db.Identity
	Tokens      []db.PersonalTokensRow
	MayFoundOrg bool
}

// Account gathers the person's own page.
func (s *Service) Account(ctx context.Context, user db.User) (account Account, err error) {
	now := s.Store.Now()
	if !user.IsUnproven {
		if account.Invitations, err = s.Store.FindInvitations(ctx, db.FindInvitationsParams{Email: user.Email, Now: now}); err != nil {
			return account, err
		}
	}
	if account.Sessions, err = s.Store.UserSessions(ctx, user.ID, now); err != nil {
		return account, err
	}
	if account.Identities, err = s.Store.UserIdentities(ctx, user.ID); err != nil {
		return account, err
	}
	if account.Tokens, err = s.Store.PersonalTokens(ctx, user.ID); err != nil {
		return account, err
	}
	account.MayFoundOrg, err = s.mayFoundOrg(ctx, s.Store.Queries, user.ID)
	return account, err
}
