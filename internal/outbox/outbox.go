// Package outbox sends what operations queue. An operation adds a notice in its
// own transaction, so the notice exists exactly if the change does, and no
// request waits for mail or chat. A notice names its subject, and its text is
// written at sending.
package outbox

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"belay/db"
	"belay/internal/live"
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

// Add queues a notice. Sending starts as soon as tx commits.
func Add(ctx context.Context, tx *db.Tx, hub *live.Hub, notice Notice) error {
	hub.Announce(tx, 0, live.Outbox)
	return tx.AddNotice(ctx, db.AddNoticeParams{
		Channel: string(notice.Channel), Kind: string(notice.Kind), SubjectID: notice.Subject,
		Recipient: notice.To, DueAt: tx.Now, ExpiresAt: notice.Expires,
	})
}

// Courier is given what is due for one recipient, oldest first, and sends at
// most one message. After an error it is given the same again, unless that is
// ErrPermanent.
type Courier func(ctx context.Context, due []Notice) (Turn, error)

// Turn is what a Courier did, or tried to do.
type Turn struct {
	// Taken counts the notices that it dealt with, from the first. Zero is all.
	Taken int
	// IsIdle says that they had become pointless, so nothing was sent.
	IsIdle bool
}

// ErrPermanent marks a failure that trying again cannot mend.
var ErrPermanent = errors.New("not tried again")

// Throttled is a service's request to leave the recipient alone for a while.
type Throttled struct {
	Service string
	For     time.Duration
}

func (t Throttled) Error() string { return t.Service + " asked Belay to wait " + t.For.String() }

// Box is the queue of notices.
type Box struct {
	store    *db.Store
	hub      *live.Hub
	log      *slog.Logger
	carriers map[Channel]carrier
	mails    map[Kind]mailing
	wake     chan struct{}
}

type carrier struct {
	courier     Courier
	longestRest time.Duration
}

// New returns a box with no couriers.
func New(store *db.Store, hub *live.Hub, log *slog.Logger) *Box {
	return &Box{
		store: store, hub: hub, log: log,
		carriers: map[Channel]carrier{}, mails: map[Kind]mailing{}, wake: make(chan struct{}, 1),
	}
}

// Carry says how a channel's notices are sent. Call it before Run. After a
// message its recipient rests, so that a burst gathers into the next one: for a
// second at first, and twice as long each time while more keep coming, up to longestRest.
func (b *Box) Carry(channel Channel, longestRest time.Duration, courier Courier) {
	b.carriers[channel] = carrier{courier, longestRest}
}

// Add is the function Add for a caller that holds the box.
func (b *Box) Add(ctx context.Context, tx *db.Tx, notice Notice) error {
	return Add(ctx, tx, b.hub, notice)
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
