// Package outbox sends what operations queue. An operation adds a notice in its
// own transaction, so the notice exists exactly if the change does, and no
// request waits for mail or chat. A notice names its subject, and its text is
// written at sending.
package outbox

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"belay/db"
)

// Channel is a way of reaching people. One that hangs delays no other.
type Channel string

// Kind says what a notice is about, and so what its subject's id names.
type Kind string

// Notice is the intent to tell someone something.
type Notice struct {
	Channel Channel
	Kind    Kind
	Subject db.ID
	// To is an address of the channel's kind.
	To string
	// Expires is when the notice is no longer worth sending.
	Expires db.Time
}

// Handler writes and sends a notice, or does nothing if it has become pointless.
// After an error it is called again, unless that is ErrPermanent.
type Handler func(ctx context.Context, notice Notice) error

// ErrPermanent marks a failure that trying again cannot mend.
var ErrPermanent = errors.New("not tried again")

type route struct {
	channel Channel
	kind    Kind
}

// Box is the queue of notices.
type Box struct {
	store    *db.Store
	log      *slog.Logger
	channels []Channel
	handlers map[route]Handler
	wake     chan struct{}
}

// New returns a box with no handlers.
func New(store *db.Store, log *slog.Logger) *Box {
	return &Box{store: store, log: log, handlers: map[route]Handler{}, wake: make(chan struct{}, 1)}
}

// Handle says how one kind of notice is sent on one channel. Call it before Run.
func (b *Box) Handle(channel Channel, kind Kind, handler Handler) {
	if !slices.Contains(b.channels, channel) {
		b.channels = append(b.channels, channel)
	}
	b.handlers[route{channel, kind}] = handler
}

// Add queues a notice. Sending starts as soon as tx commits.
func (b *Box) Add(ctx context.Context, tx *db.Tx, notice Notice) error {
	tx.AfterCommit(b.nudge)
	return tx.AddNotice(ctx, db.AddNoticeParams{
		Channel: string(notice.Channel), Kind: string(notice.Kind), SubjectID: notice.Subject,
		Recipient: notice.To, DueAt: tx.Now, ExpiresAt: notice.Expires,
	})
}

// Retry is the job that starts the notices whose time has come. It does not wait for them.
func (b *Box) Retry(context.Context) error {
	b.nudge()
	return nil
}

func (b *Box) nudge() {
	select {
	case b.wake <- struct{}{}:
	default:
	}
}

const (
	firstDelay   = 5 * time.Second
	longestDelay = 10 * time.Minute
)

// delayAfter doubles with each failure before this one.
func delayAfter(earlierFailures int64) time.Duration {
	return min(firstDelay<<min(earlierFailures, 16), longestDelay)
}
