package accounts

import (
	"context"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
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
