// Package connection records, under ~/.belay, which repository is connected to
// which server with which token. Nothing inside a repository can undo that record.
package connection

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/internal/client/files"
	"belay/internal/client/repo"
)

// ErrNone means that a directory lies in no connected repository.
var ErrNone = errors.New("this repository is not connected to Belay; run belay-agent init")

// Home is the directory of all the client's state.
type Home string

// UserHome returns ~/.belay.
func UserHome() (Home, error) {
	dir, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the home directory: %w", err)
	}
	return Home(filepath.Join(dir, ".belay")), nil
}

// Path returns the path of a file or directory inside the home.
func (h Home) Path(names ...string) string { return filepath.Join(string(h), filepath.Join(names...)) }

// Find returns an agent program's connection for the nearest connected
// repository around dir, so that subfolders, worktrees and submodules share it.
func (h Home) Find(program, dir string) (*Connection, error) {
	for checkout := range repo.Around(dir) {
		if c, err := h.Open(program, checkout); !errors.Is(err, ErrNone) {
			return c, err
		}
	}
	return nil, ErrNone
}

// Open returns an agent program's connection for exactly this repository.
func (h Home) Open(program string, checkout repo.Repo) (*Connection, error) {
	record, err := files.Load[Record](h.recordPath(program, checkout))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNone
	}
	if err != nil {
		return nil, fmt.Errorf("%w; run belay-agent init", err)
	}
	return &Connection{Record: record, Home: h, Repo: checkout}, nil
}

// ConnectedElsewhere reports whether an agent program is connected in any other repository.
func (h Home) ConnectedElsewhere(program string, checkout repo.Repo) bool {
	return slices.ContainsFunc(files.List(h.Path("repositories")), func(path string) bool {
		record, _ := files.Load[Record](path)
		return record.Program == program && path != h.recordPath(program, checkout)
	})
}

func (h Home) recordPath(program string, checkout repo.Repo) string {
	return h.Path("repositories", files.Name(program, checkout.ID)+".json")
}

// FingerprintKey returns the secret that keys this machine's fingerprints.
func (h Home) FingerprintKey() ([]byte, error) {
	path := h.Path("credentials", "fingerprint.key")
	key := strings.TrimSpace(files.Text(path))
	if key == "" {
		// If two processes race here, the worst result is a call that asks again.
		key = rand.Text() + rand.Text()
		if err := files.Replace(path, []byte(key), files.Private); err != nil {
			return nil, fmt.Errorf("make the fingerprint key: %w", err)
		}
	}
	return []byte(key), nil
}
