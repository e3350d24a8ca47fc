package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"time"
)

// maxShared bounds how many operations share one commit.
const maxShared = 128

// ErrClosed is returned by a write to a closed store.
var ErrClosed = errors.New("the database is closed")

// Tx is one operation's transaction.
type Tx struct {
	*Queries
	// Now is the operation's one reading of the clock.
	Now   Time
	after []func()
}

// AfterCommit runs f once the operation is durable, and not at all if it
// fails. f must not block or write.
func (tx *Tx) AfterCommit(f func()) { tx.after = append(tx.after, f) }

// Write runs op atomically and returns once it is on disk. An error from op
// undoes it alone. Operations run one at a time and concurrent ones share a
// commit, so op must be quick and must not call Write.
func (s *Store) Write(ctx context.Context, op func(tx *Tx) error) error {
	job := &job{op: op, done: make(chan struct{})}
	select {
	case s.writer.jobs <- job:
		<-job.done
		return job.err
	case <-s.writer.stopped:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

type job struct {
	op   func(*Tx) error
	tx   Tx
	err  error
	done chan struct{}
}

type writer struct {
	pool    *sql.DB
	conn    *preparedConn
	queries *Queries
	now     func() Time
	jobs    chan *job
	stop    chan struct{}
	stopped chan struct{}
}

func startWriter(ctx context.Context, pool *sql.DB, now func() Time) (*writer, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	w := &writer{
		pool: pool, conn: &preparedConn{Conn: conn, statements: map[string]*sql.Stmt{}}, now: now,
		jobs: make(chan *job), stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	w.queries = New(w.conn)
	go w.run()
	return w, nil
}

func (w *writer) close() error {
	close(w.stop)
	<-w.stopped
	return errors.Join(w.conn.Close(), w.pool.Close())
}

func (w *writer) run() {
	defer close(w.stopped)
	for {
		select {
		case first := <-w.jobs:
			began := time.Now()
			w.finish(w.gather(first))
			time.Sleep(w.rest(time.Since(began)))
		case <-w.stop:
			return
		}
	}
}

// gather adds the jobs that are waiting already.
func (w *writer) gather(first *job) []*job {
	batch := []*job{first}
	for len(batch) < maxShared {
		select {
		case next := <-w.jobs:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

func (w *writer) finish(batch []*job) {
	err := w.commit(batch)
	if err != nil {
		// SQLite may have rolled back by itself, and then this fails harmlessly.
		_ = w.conn.run("ROLLBACK")
	}
	for _, job := range batch {
		if err != nil {
			job.err = err
		}
		if job.err == nil {
			for _, f := range job.tx.after {
				f()
			}
		}
		close(job.done)
	}
}

func (w *writer) commit(batch []*job) error {
	if err := w.conn.run("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	for _, job := range batch {
		if err := w.conn.run("SAVEPOINT operation"); err != nil {
			return err
		}
		job.tx = Tx{Queries: w.queries, Now: w.now()}
		if job.err = job.call(); job.err != nil {
			// A full disk ends the whole transaction, and the savepoint with it.
			if err := w.conn.run("ROLLBACK TO operation"); err != nil {
				return job.err
			}
		}
		if err := w.conn.run("RELEASE operation"); err != nil {
			return err
		}
	}
	return w.conn.run("COMMIT")
}

// call turns a panic into an error, since the writer serves every request.
func (j *job) call() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return j.op(&j.tx)
}
