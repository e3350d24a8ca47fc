package accounts

import (
	"context"
	"slices"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
	"belay/internal/live"
	"belay/internal/secret"
)

// seenEvery is how exactly a token's last use is kept. It spares most requests a write.
const seenEvery = time.Minute

// Bearer returns the scope that a token acts in, and notes that it was used.
func (s *Service) Bearer(ctx context.Context, token string) (access.Scope, error) {
	row, err := s.Store.TokenBySecret(ctx, secret.Hash(token))
	if db.IsMissing(err) {
		return access.Scope{}, api.Errorf(api.Unauthenticated, "This server does not know that token.")
	} else if err != nil {
		return access.Scope{}, err
	}
	actor := access.Actor{Name: row.Bearer, Via: access.PersonalToken, User: row.UserID, Agent: row.AgentID, Token: row.ID}
	if row.AgentID != 0 {
		actor.Via = access.AgentToken
	}
	in, err := access.Open(ctx, s.Store.Queries, actor, row.ProjectID)
	if err == nil && s.Store.Now().Sub(row.SeenAt.Time) >= seenEvery {
		// On a full disk this fails, and reading must go on.
		_ = s.Store.Write(ctx, func(tx *db.Tx) error {
			s.Hub.Announce(tx, row.ProjectID, live.Agents)
			return tx.SetTokenSeen(ctx, tx.Now, row.ID)
		})
	}
	return in, err
}

// AddPersonalToken makes a token with which a program acts for the person in one project.
func (s *Service) AddPersonalToken(ctx context.Context, person access.Actor, project db.ID, name string) (token string, err error) {
	var form input.Form
	if name = form.Line("name", name, maxName); form.Err != nil {
		return "", form.Err
	}
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		in, err := access.Open(ctx, tx.Queries, person, project)
		if err != nil {
			return err
		}
		token, err = issuePersonalToken(ctx, tx, in, name)
		return err
	})
	return token, err
}

// RevokePersonalToken ends one of the person's own tokens for good.
func (s *Service) RevokePersonalToken(ctx context.Context, person access.Actor, id db.ID) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		tokens, err := tx.PersonalTokens(ctx, person.User)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(tokens, func(token db.PersonalTokensRow) bool { return token.ID == id })
		if i < 0 {
			return api.Errorf(api.NotFound, "You have no such token, or it was revoked already.")
		}
		in, err := access.Open(ctx, tx.Queries, person, tokens[i].ProjectID)
		if err != nil {
			return err
		}
		return s.revokePersonalToken(ctx, tx, in, tokens[i])
	})
}

func (s *Service) revokePersonalToken(ctx context.Context, tx *db.Tx, in access.Scope, token db.PersonalTokensRow) error {
	if err := tx.RevokeToken(ctx, tx.Now, token.ID); err != nil {
		return err
	}
	s.Hub.Announce(tx, in.Project.ID, live.Rules)
	return record(ctx, tx, in, "revoked the API token %s", token.Name)
}

func issuePersonalToken(ctx context.Context, tx *db.Tx, in access.Scope, name string) (string, error) {
	if err := record(ctx, tx, in, "made the API token %s", name); err != nil {
		return "", err
	}
	return issueToken(ctx, tx, in, 0, name)
}

// issueToken makes a token for an agent, or with no agent for the person.
func issueToken(ctx context.Context, tx *db.Tx, in access.Scope, agent db.ID, name string) (string, error) {
	prefix := secret.PersonalPrefix
	if agent != 0 {
		prefix = secret.AgentPrefix
	}
	text, hash := secret.New(prefix)
	return text, tx.CreateToken(ctx, db.CreateTokenParams{
		ProjectID: in.Project.ID, UserID: in.User, AgentID: agent, Name: name, SecretHash: hash, CreatedAt: tx.Now,
	})
}
