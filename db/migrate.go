package db

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings the file up to date. The lock lets `belay setup` start at the
// same moment as the server.
func migrate(ctx context.Context, path string) (err error) {
	lock := flock.New(path + ".migrate-lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	conn := pool(path, migrating)
	defer func() { err = errors.Join(err, conn.Close(), lock.Unlock()) }()

	if err := createPrivately(path); err != nil {
		return err
	}
	provider, err := migrator(ctx, conn)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

// migrator refuses a file that has been through migrations that it does not know.
func migrator(ctx context.Context, conn *sql.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, conn, files)
	if err != nil {
		return nil, err
	}
	current, known, err := provider.GetVersions(ctx)
	if err == nil && current > known {
		err = fmt.Errorf("a newer version of Belay wrote this database (its schema is %d, and this version knows %d); run that version, or restore a backup", current, known)
	}
	return provider, err
}

// createPrivately makes a missing file for its owner alone; SQLite would let everyone read it.
func createPrivately(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}
