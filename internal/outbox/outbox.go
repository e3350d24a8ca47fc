// Package outbox sends what operations queue. An operation adds a posting in
// its own transaction, so the posting exists exactly if the change does, and no
// request waits for mail or chat. A posting names its subject, and its text is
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

// Kind says what a posting is about, and so what its subject's id names.
type Kind string

// Posting is the intent to tell someone something.
type Posting struct {
	Channel Channel
	Kind    Kind
	Subject db.ID
	// To is an address of the channel's kind.
	To string
	// Expires is when the posting is no longer worth sending.
	Expires db.Time
}

// Add queues a posting. Sending starts as soon as tx commits.
func Add(ctx context.Context, tx *db.Tx, hub *live.Hub, posting Posting) error {
	hub.Announce(tx, 0, live.Outbox)
	return tx.AddPosting(ctx, db.AddPostingParams{
		Channel: string(posting.Channel), Kind: string(posting.Kind), SubjectID: posting.Subject,
		Recipient: posting.To, DueAt: tx.Now, ExpiresAt: posting.Expires,
	})
}

// Courier is given what is due for one recipient, oldest first, and sends at
// most one message. After an error it is given the same again, unless that is
// ErrPermanent.
type Courier func(ctx context.Context, due []Posting) (Turn, error)

// Turn is what a Courier did, or tried to do.
type Turn struct {
	// Taken counts the postings that it dealt with, from the first. Zero is all.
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

// Box is the queue of postings.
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

// Carry says how a channel's postings are sent. Call it before Run. After a
// message its recipient rests, so that a burst gathers into the next one: for a
// second at first, and twice as long each time while more keep coming, up to longestRest.
func (b *Box) Carry(channel Channel, longestRest time.Duration, courier Courier) {
	b.carriers[channel] = carrier{courier, longestRest}
}

// Retry is the job that starts the postings whose time has come. It does not wait for them.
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
