// Package db is Belay's SQLite file: its migrations, its queries, the one
// writer and the reader pool.
package db

//go:generate go tool -modfile=../.ci/generate.mod sqlc generate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"time"
)

// Store is an open database. Its embedded queries read; Write changes.
type Store struct {
	*Queries
	readers *sql.DB
	bulk    *sql.DB
	writer  *writer
	clock   func() time.Time
}

// Open opens the database in dir, creating and migrating it as needed. Every
// time that the store hands out comes from clock.
func Open(ctx context.Context, dir string, clock func() time.Time) (*Store, error) {
	path, err := Path(dir)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, path); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	cores := runtime.GOMAXPROCS(0)
	store := &Store{readers: readerPool(path, max(8, 2*cores)), bulk: readerPool(path, max(1, cores/2)), clock: clock}
	store.Queries = New(store.readers)
	if store.writer, err = startWriter(ctx, pool(path, writing), store.Now); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return store, nil
}

func readerPool(path string, size int) *sql.DB {
	readers := pool(path, reading)
	readers.SetMaxOpenConns(size)
	readers.SetMaxIdleConns(size)
	return readers
}

// Bulk returns the store for reads that go on for long, a piece at a time. They
// take turns on half the cores, so however many there are, other reads do not wait.
func (s *Store) Bulk() *Store {
	bulk := *s
	bulk.Queries = New(s.bulk)
	return &bulk
}

// Now reads the clock, to the millisecond that the database keeps.
func (s *Store) Now() Time { return Time{s.clock().UTC().Truncate(time.Millisecond)} }

// Close finishes the write under way and closes the file.
func (s *Store) Close() error {
	return errors.Join(s.readers.Close(), s.bulk.Close(), s.writer.close())
}
