package db

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// FileName is the database's name in the data directory.
const FileName = "belay.db"

// Path makes the data directory if it is missing, and returns the database's absolute path.
func Path(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("the data directory, which --data names, cannot be made: %w", err)
	}
	return filepath.Abs(filepath.Join(dir, FileName))
}

// Existing is Path for a command that must not make a new database by mistake.
func Existing(dir string) (string, error) {
	if _, err := os.Stat(filepath.Join(dir, FileName)); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no %s in %s; name the data directory with --data", FileName, dir)
	}
	return Path(dir)
}

// Reserve keeps a second server off the data directory until it is closed or the process ends.
func Reserve(dir string) (io.Closer, error) {
	path, err := Path(dir)
	if err != nil {
		return nil, err
	}
	lock := flock.New(path + ".server-lock")
	isHeld, err := lock.TryLock()
	if err == nil && !isHeld {
		err = fmt.Errorf("another Belay server is already running on %s; stop it, or choose another directory with --data", filepath.Dir(path))
	}
	return lock, err
}

// Inspect reads the database as it is at one moment, also beside a running server. It changes nothing.
func Inspect(ctx context.Context, dir string, read func(q *Queries) error) error {
	path, err := Existing(dir)
	if err != nil {
		return err
	}
	conn := pool(path, inspecting)
	defer conn.Close()
	if _, err := migrator(ctx, conn); err != nil {
		return fmt.Errorf("open %s: %w", path, err)
	}
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	return errors.Join(read(New(tx)), tx.Rollback())
}

// Backup writes a consistent copy of the database to a new file, also beside a running server.
func Backup(ctx context.Context, dir, target string) error {
	path, err := Existing(dir)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(target); err == nil {
		return fmt.Errorf("%q exists already; choose a new name", target)
	}
	// A copy that is cut short never has the name of a backup.
	partial, err := os.CreateTemp(filepath.Dir(target), filepath.Base(target)+".partial-")
	if err != nil {
		return fmt.Errorf("the backup cannot be written in %s: %w", filepath.Dir(target), errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	conn := pool(path, inspecting)
	_, err = conn.ExecContext(ctx, "VACUUM INTO ?", partial.Name())
	if err := errors.Join(err, partial.Sync(), partial.Close(), conn.Close()); err != nil {
		return fmt.Errorf("copy %s: %w", path, err)
	}
	return os.Rename(partial.Name(), target)
}

// Size is how many bytes the database takes, without its write-ahead log.
func (q *Queries) Size(ctx context.Context) (bytes int64, err error) {
	err = q.db.QueryRowContext(ctx, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&bytes)
	return bytes, err
}
