package accounts

import (
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
	"belay/internal/secret"
)

var errInvitationGone = api.Errorf(api.NotFound, "This invitation was used, replaced or withdrawn, or has expired. Ask for a new one.")

// Invitation is one that can still be accepted.
type Invitation = db.FindInvitationsRow

// Joined says where a person goes on accepting an invitation.
type Joined struct {
	OrgName string
	Path    string
	// Session is set if the account is new.
	Session string
}

// InvitationAt returns the invitation with this link, and whether its address has an account.
func (s *Service) InvitationAt(ctx context.Context, linkSecret string) (found Invitation, hasAccount bool, err error) {
	found, err = findInvitation(ctx, s.Store.Queries, db.FindInvitationsParams{SecretHash: secret.Hash(linkSecret), Now: s.Store.Now()})
	if err != nil {
		return found, false, err
	}
	if _, err = s.Store.UserByEmail(ctx, found.Invitation.Email); db.IsMissing(err) {
		return found, false, nil
	}
	return found, true, err
}

// JoinByLink accepts an invitation. The link makes an account, but never signs
// anyone in to one that exists: an admin may have copied it.
func (s *Service) JoinByLink(ctx context.Context, linkSecret, name string, browser Browser) (joined Joined, err error) {
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		found, err := findInvitation(ctx, tx.Queries, db.FindInvitationsParams{SecretHash: secret.Hash(linkSecret), Now: tx.Now})
		if err != nil {
			return err
		}
		user, err := tx.UserByEmail(ctx, found.Invitation.Email)
		var session string
		if db.IsMissing(err) {
			user, session, err = s.signUp(ctx, tx, found.Invitation, name, browser)
		} else if err == nil && user.ID != browser.Session.User.ID {
			err = api.Errorf(api.Forbidden, "%s has an account already. Sign in to it to accept.", user.Email)
		}
		if err != nil {
			return err
		}
		joined, err = s.join(ctx, tx, user, found)
		joined.Session = session
		return err
	})
	return joined, err
}

func (s *Service) signUp(ctx context.Context, tx *db.Tx, invitation db.Invitation, name string, browser Browser) (db.User, string, error) {
	var form input.Form
	if name = form.Line("name", name, maxName); form.Err != nil {
		return db.User{}, "", form.Err
	}
	user, err := tx.CreateUser(ctx, invitation.Email, name, tx.Now)
	if err != nil {
		return db.User{}, "", err
	}
	if err := tx.SetUserUnproven(ctx, !invitation.IsMailed, user.ID); err != nil {
		return db.User{}, "", err
	}
	session, err := s.StartSession(ctx, tx, user.ID, browser)
	return user, session, err
}

// Join accepts an invitation without its link, which takes a proven address.
func (s *Service) Join(ctx context.Context, user db.User, id db.ID) (joined Joined, err error) {
	err = s.answerInvitation(ctx, user, id, func(tx *db.Tx, found Invitation) error {
		joined, err = s.join(ctx, tx, user, found)
		return err
	})
	return joined, err
}

// DeclineInvitation is the other answer to Join's.
func (s *Service) DeclineInvitation(ctx context.Context, user db.User, id db.ID) error {
	return s.answerInvitation(ctx, user, id, func(tx *db.Tx, found Invitation) error {
		if err := tx.DeleteInvitation(ctx, id); err != nil {
			return err
		}
		outside := access.OrgScope{Actor: access.Person(user), Org: db.Org{ID: found.Invitation.OrgID}}
		return s.recordInOrg(ctx, tx, outside, "declined the invitation to %s", user.Email)
	})
}

func (s *Service) answerInvitation(ctx context.Context, user db.User, id db.ID, answer func(*db.Tx, Invitation) error) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		found, err := findInvitation(ctx, tx.Queries, db.FindInvitationsParams{ID: id, Now: tx.Now})
		if err != nil {
			return err
		}
		if user.IsUnproven || found.Invitation.Email != user.Email {
			return errInvitationGone
		}
		return answer(tx, found)
	})
}

func (s *Service) join(ctx context.Context, tx *db.Tx, user db.User, found Invitation) (Joined, error) {
	invitation, person := found.Invitation, access.Person(user)
	if err := tx.DeleteInvitation(ctx, invitation.ID); err != nil {
		return Joined{}, err
	}
	if err := tx.AddOrgMember(ctx, invitation.OrgID, user.ID, invitation.Rank); err != nil {
		return Joined{}, err
	}
	org, err := access.OpenOrg(ctx, tx.Queries, person, found.OrgSlug)
	if err != nil {
		return Joined{}, err
	}
	if err := s.recordInOrg(ctx, tx, org, "joined as %s, with the address %s", describeRank(org.Rank), user.Email); err != nil {
		return Joined{}, err
	}
	roles, err := tx.OrgRoles(ctx, invitation.OrgID)
	i := slices.IndexFunc(roles, func(r db.OrgRolesRow) bool { return r.Role.ID == invitation.RoleID })
	if i < 0 {
		return Joined{OrgName: found.OrgName, Path: org.Path()}, err
	}
	role := roles[i].Role
	if err := giveRoles(ctx, tx, role.ProjectID, user.ID, role); err != nil {
		return Joined{}, err
	}
	in, err := access.Open(ctx, tx.Queries, person, role.ProjectID)
	if err != nil {
		return Joined{}, err
	}
	return Joined{OrgName: found.OrgName, Path: in.Path("agents")}, record(ctx, tx, in, "joined the project with %s", describeRoles([]db.Role{role}))
}

func findInvitation(ctx context.Context, q *db.Queries, by db.FindInvitationsParams) (Invitation, error) {
	found, err := q.FindInvitations(ctx, by)
	if err != nil {
		return Invitation{}, err
	}
	if len(found) == 0 {
		return Invitation{}, errInvitationGone
	}
	return found[0], nil
}
