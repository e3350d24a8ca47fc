package db

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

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
