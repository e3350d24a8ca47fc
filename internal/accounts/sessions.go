package accounts

import (
	"context"
	"strings"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
	"belay/internal/secret"
	"belay/internal/words"
)

// SessionLife is how long a person stays signed in.
const SessionLife = 30 * 24 * time.Hour

const maxUserAgent = 300

// Browser is where a person is signing in.
type Browser struct {
	UserAgent string
	// Session is the one that it holds now, if any. Signing in ends it.
	Session Session
}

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
		s.Hub.Announce(tx, person.User, live.People)
		return tx.DeleteSession(ctx, session, person.User)
	})
}

// EndOtherSessions signs the person out everywhere else.
func (s *Service) EndOtherSessions(ctx context.Context, kept Session) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		s.Hub.Announce(tx, kept.User.ID, live.People)
		return tx.DeleteOtherSessions(ctx, kept.User.ID, kept.ID)
	})
}

// StartSession signs the browser in, and returns the secret for its cookie.
func (s *Service) StartSession(ctx context.Context, tx *db.Tx, user db.ID, browser Browser) (string, error) {
	if old := browser.Session; old.ID != 0 {
		s.Hub.Announce(tx, old.User.ID, live.People)
		if err := tx.DeleteSession(ctx, old.ID, old.User.ID); err != nil {
			return "", err
		}
	}
	s.Hub.Announce(tx, user, live.People)
	text, hash := secret.New("")
	return text, tx.CreateSession(ctx, db.CreateSessionParams{
		UserID: user, SecretHash: hash, UserAgent: words.Clip(strings.ToValidUTF8(browser.UserAgent, ""), maxUserAgent),
		CreatedAt: tx.Now, ExpiresAt: tx.Now.Plus(SessionLife),
	})
}
