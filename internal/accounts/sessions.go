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

// SessionLife is how long a person stays signed in.
const SessionLife = 30 * 24 * time.Hour

const maxUserAgent = 300

// Session is a signed-in browser.
type Session struct {
	ID   db.ID
	User db.User
}

// Actor is the session's person.
func (s Session) Actor() access.Actor { return access.Person(s.User) }

// Session finds the session that a cookie's secret belongs to.
func (s *Service) Session(ctx context.Context, sessionSecret string) (Session, error) {
	row, err := s.Store.SessionBySecret(ctx, secret.Hash(sessionSecret), s.Store.Now())
	if db.IsMissing(err) {
		return Session{}, api.Errorf(api.Unauthenticated, "Sign in to go on.")
	}
	return Session(row), err
}

// EndSession signs one of the person's browsers out.
func (s *Service) EndSession(ctx context.Context, person access.Actor, session db.ID) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		s.Hub.Announce(tx, live.Everywhere, live.People)
		return tx.DeleteSession(ctx, session, person.User)
	})
}

func startSession(ctx context.Context, tx *db.Tx, user db.ID, userAgent string) (string, error) {
	text, hash := secret.New("")
	return text, tx.CreateSession(ctx, db.CreateSessionParams{
		UserID: user, SecretHash: hash, UserAgent: userAgent[:min(len(userAgent), maxUserAgent)],
		CreatedAt: tx.Now, ExpiresAt: tx.Now.Plus(SessionLife),
	})
}
