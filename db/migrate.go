package db

import (
	"context"
	"embed"
	"errors"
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
	conn := pool(path, writerOptions)
	defer func() { err = errors.Join(err, conn.Close(), lock.Unlock()) }()

	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, conn, files)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
