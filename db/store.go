// Package db is Belay's SQLite file: its migrations, its queries, the one
// writer and the reader pool.
package db

//go:generate go tool -modfile=../.ci/generate.mod sqlc generate

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/mattn/go-sqlite3"
)

// FileName is the database's name in the data directory.
const FileName = "belay.db"

const (
	// Without secure_delete, the text of a deleted note or upload would stay in the file.
	writerOptions = "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_recursive_triggers=on" +
		"&_busy_timeout=10000&_txlock=immediate&_secure_delete=FAST"
	readerOptions = "_query_only=on&_busy_timeout=10000&_stmt_cache_size=256"
)

// Store is an open database. Its embedded queries read; Write changes.
type Store struct {
	*Queries
	readers *sql.DB
	writer  *writer
	clock   func() time.Time
}

// Open opens the database in dir, creating and migrating it as needed. Every
// time that the store hands out comes from clock.
func Open(ctx context.Context, dir string, clock func() time.Time) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory: %w", err)
	}
	if err := migrate(ctx, path); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	store := &Store{readers: pool(path, readerOptions), clock: clock}
	size := max(8, 2*runtime.GOMAXPROCS(0))
	store.readers.SetMaxOpenConns(size)
	store.readers.SetMaxIdleConns(size)
	store.Queries = New(store.readers)
	if store.writer, err = startWriter(ctx, pool(path, writerOptions), store.Now); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return store, nil
}

// Now reads the clock, to the millisecond that the database keeps.
func (s *Store) Now() Time { return Time{s.clock().UTC().Truncate(time.Millisecond)} }

// Close finishes the write under way and closes the file.
func (s *Store) Close() error {
	return errors.Join(s.readers.Close(), s.writer.close())
}

// IsMissing reports whether err says that a query found no row.
func IsMissing(err error) bool { return errors.Is(err, sql.ErrNoRows) }

func pool(path, options string) *sql.DB {
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: options}
	return sql.OpenDB(connector{address.String(), &sqlite3.SQLiteDriver{}})
}

type connector struct {
	address string
	driver  *sqlite3.SQLiteDriver
}

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.driver.Open(c.address) }
func (c connector) Driver() driver.Driver                        { return c.driver }
