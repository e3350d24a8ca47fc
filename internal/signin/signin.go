// Package signin lets people prove who they are: by a mail with a link and a
// code, or through GitHub or Google.
package signin

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"

	"belay/db"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/live"
)

// Service is the package's operations.
type Service struct {
	Store    *db.Store
	Accounts *accounts.Service
	Hub      *live.Hub
	Log      *slog.Logger
	// URL is the server's public address, with no slash at its end.
	URL string
	// CodeKey comes from LoadCodeKey.
	CodeKey   []byte
	Providers []*Provider
}

// Browser is where someone is signing in.
type Browser struct {
	accounts.Browser
	// Mark is the secret in its cookie, which ties a code to it.
	Mark    string
	Network netip.Addr
}

// Entry is a sign-in that succeeded.
type Entry struct {
	// Session is the secret for the cookie.
	Session string
	User    db.User
	// Next is the page that the person was going to, if any.
	Next string
}

// LoadCodeKey reads the key of the codes' hashes, making it at the first start.
// It is kept out of the database: someone who can read backups could otherwise
// ask for a person's code, and try all million against its hash. Losing the key
// costs only the codes that are under way.
func LoadCodeKey(dataDir string) ([]byte, error) {
	path := filepath.Join(dataDir, "signin.key")
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(key) == 0) {
		key = []byte(rand.Text())
		err = os.WriteFile(path, key, 0o600)
	}
	return key, err
}

// enter signs in someone who has proven the address.
func (s *Service) enter(ctx context.Context, tx *db.Tx, browser Browser, email, name string) (Entry, error) {
	if may, err := s.Accounts.MayEnter(ctx, tx.Queries, email); err != nil {
		return Entry{}, err
	} else if !may {
		return Entry{}, api.Errorf(api.Forbidden, "%s has no account here. Ask an admin of your organisation to invite that address.", email)
	}
	user, err := s.Accounts.Prove(ctx, tx, email, name)
	if err != nil {
		return Entry{}, err
	}
	session, err := s.Accounts.StartSession(ctx, tx, user.ID, browser.Browser)
	return Entry{Session: session, User: user}, err
}
