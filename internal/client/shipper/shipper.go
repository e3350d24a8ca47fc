// Package shipper is the background process of a connection. It delivers the
// spool and the usage, and holds the stream that brings profile changes and revocation.
package shipper

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/conversation"
	"belay/internal/client/files"
	"belay/internal/client/remote"
	"belay/internal/client/usage"
)

const (
	// IdleAfter is how long the process outlives the last event and conversation.
	IdleAfter = time.Minute
	// giveUpAfter ends a process that cannot deliver; the next tool call starts another.
	giveUpAfter = 24 * time.Hour

	tick = 100 * time.Millisecond
	// A server that is away is looked for often, so that a revocation right
	// after its return is heard. Any other failure needs a person first.
	longestOutagePause = time.Second
	longestPause       = 30 * time.Second

	lockName    = "shipper.lock"
	troubleName = "trouble"
)

// Running reports whether the connection's background process is alive.
func Running(c *connection.Connection) bool { return files.Locked(c.Path(lockName)) }

// Trouble returns why the last delivery failed, or "".
func Trouble(c *connection.Connection) string { return files.Text(c.Path(troubleName)) }

// Deliver sends all that is in the spool, now.
func Deliver(ctx context.Context, c *connection.Connection, client *remote.Client) error {
	return c.Spool().Drain(func(events []api.Event) error { return client.Record(ctx, events) })
}

// Run does the background work until nothing has happened for idle and the
// spool is empty, or the connection ends. It returns at once if another process
// is doing it.
func Run(ctx context.Context, c *connection.Connection, program adapter.Program, idle time.Duration) error {
	for {
		lock := flock.New(c.Path(lockName))
		// A process that only looks at the lock holds it for a moment too.
		brief, cancel := context.WithTimeout(ctx, tick)
		_, err := lock.TryLockContext(brief, tick/10)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return nil
		}
		if err != nil {
			return err
		}
		drained := ship(ctx, c, program, idle)
		// A hook may have appended after the last look and still seen the lock.
		if err := lock.Close(); err != nil || !drained || c.Spool().Bytes() == 0 {
			return err
		}
	}
}

// ship reports whether it ended because there was nothing left to do.
func ship(ctx context.Context, c *connection.Connection, program adapter.Program, idle time.Duration) (drained bool) {
	ctx, cancel := context.WithCancel(ctx)
	var stream sync.WaitGroup
	defer stream.Wait()
	defer cancel()

	var client *remote.Client
	var retry backoff
	for active := time.Now(); c.Current() && c.Usable() == nil; {
		waiting := c.Spool().Bytes() > 0
		if quiet := time.Since(active); quiet > giveUpAfter || quiet > idle && !waiting {
			if !conversation.AnyAlive(c) {
				return !waiting
			}
			active = time.Now()
		}
		if (waiting || client == nil) && retry.due() {
			var err error
			if client == nil {
				if client, err = c.Dial(); err == nil {
					stream.Go(func() { follow(ctx, c, client) })
					stream.Go(func() { usage.Meter{Connection: c, Program: program, Send: client.RecordUsage}.Follow(ctx) })
				}
			}
			if err == nil {
				err = Deliver(ctx, c, client)
			}
			if err == nil {
				active = time.Now()
			}
			retry.after(err)
			noteTrouble(c, err)
		}
		if !remote.Pause(ctx, tick) {
			break
		}
	}
	return false
}

func follow(ctx context.Context, c *connection.Connection, client *remote.Client) {
	for retry := (backoff{}); ; {
		err := client.Follow(ctx, func(identity api.Identity) error {
			retry.after(nil)
			if !c.Current() {
				return connection.ErrNone
			}
			return c.SaveIdentity(identity)
		})
		if retry.after(err); !remote.Pause(ctx, time.Until(retry.next)) {
			return
		}
	}
}

// noteTrouble leaves word for the status command; a background process has
// nobody else to tell, about this write either.
func noteTrouble(c *connection.Connection, err error) {
	if err == nil {
		_ = files.Remove(c.Path(troubleName))
	} else if c.Current() {
		_ = files.Put(c.Path(troubleName), err.Error())
	}
}

// backoff spaces out the tries that follow a failure.
type backoff struct {
	pause time.Duration
	next  time.Time
}

func (b *backoff) due() bool { return !time.Now().Before(b.next) }

func (b *backoff) after(err error) {
	if err == nil {
		*b = backoff{}
		return
	}
	if b.pause = min(max(2*b.pause, tick), longestPause); remote.Transient(err) {
		b.pause = min(b.pause, longestOutagePause)
	}
	b.next = time.Now().Add(max(b.pause, remote.RetryAfter(err)))
}
