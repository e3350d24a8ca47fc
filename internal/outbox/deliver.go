package outbox

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"belay/db"
	"belay/internal/live"
)

const (
	// perChannel is how many recipients of one channel are sent to at a time.
	perChannel = 4
	// perTurn bounds how many postings a courier is given at once.
	perTurn = 1000
	// idleShare keeps a flood of postings from becoming a flood of reads: each
	// look at the outbox is followed by a sleep this many times as long.
	idleShare = 20
	// longestIdle bounds that, for a look that was slow by chance.
	longestIdle = 200 * time.Millisecond
	firstRest   = time.Second
)

// lane is one recipient on one channel. It carries one message at a time.
type lane struct {
	channel Channel
	to      string
}

// pause is a lane's rest after its last message.
type pause struct {
	length time.Duration
	until  time.Time
}

// traffic is the state of Run.
type traffic struct {
	underWay map[Channel]map[string]bool
	pauses   map[lane]pause
	done     chan finished
	sending  sync.WaitGroup
}

type finished struct {
	lane
	at     time.Time
	isIdle bool
	// leftSome says that postings wait which could not share the message, so a longer rest would fold nothing.
	leftSome bool
	// asked is how long the service asked to be left alone.
	asked time.Duration
}

// Run sends postings until ctx ends. One that is cut short stays queued.
func (b *Box) Run(ctx context.Context) {
	queued := b.hub.Listen(live.Key{Topic: live.Outbox})
	defer queued.Close()
	t := &traffic{
		underWay: map[Channel]map[string]bool{}, pauses: map[lane]pause{},
		done: make(chan finished, perChannel*len(b.carriers)),
	}
	defer t.sending.Wait()
	for channel := range b.carriers {
		t.underWay[channel] = map[string]bool{}
	}
	for ctx.Err() == nil {
		for len(t.done) > 0 {
			b.rest(t, <-t.done)
		}
		began := time.Now()
		for channel := range b.carriers {
			b.start(ctx, t, channel)
		}
		time.Sleep(min(idleShare*time.Since(began), longestIdle))
		select {
		case last := <-t.done:
			b.rest(t, last)
		case <-queued.Changed():
		case <-b.wake:
		case <-ctx.Done():
		}
	}
}

// start fills the channel's free places with recipients for whom something is due.
func (b *Box) start(ctx context.Context, t *traffic, channel Channel) {
	now := b.store.Now()
	recipients, err := b.store.DueRecipients(ctx, string(channel), now)
	if err != nil && ctx.Err() == nil {
		b.log.Error("cannot read the outbox", "error", err)
	}
	for _, to := range recipients {
		lane, underWay := lane{channel, to}, t.underWay[channel]
		if underWay[to] || len(underWay) == perChannel || t.pauses[lane].lasts(now.Time) {
			continue
		}
		underWay[to] = true
		t.sending.Go(func() { t.done <- b.deliver(ctx, lane) })
	}
}

// lasts is false also when the clock was set back to before the pause began.
func (p pause) lasts(now time.Time) bool { return now.Before(p.until) && p.until.Sub(now) <= p.length }

// rest frees a lane, and starts its pause.
func (b *Box) rest(t *traffic, last finished) {
	delete(t.underWay[last.channel], last.to)
	now, length := last.at, firstRest
	if before := t.pauses[last.lane]; now.Before(before.until.Add(before.length)) && !last.leftSome {
		length = 2 * before.length
	}
	length = max(min(length, b.carriers[last.channel].longestRest), last.asked)
	if !last.isIdle && length > 0 {
		t.pauses[last.lane] = pause{length, now.Add(length)}
		time.AfterFunc(length, b.nudge)
	}
}

func (b *Box) deliver(ctx context.Context, l lane) finished {
	rows, turn, failure := b.send(ctx, l)
	taken := rows[:cmp.Or(turn.Taken, len(rows))]
	if failure != nil && ctx.Err() != nil {
		return finished{lane: l}
	} else if failure != nil {
		b.log.Warn("a message was not delivered", "channel", l.channel, "error", failure)
	}
	throttled, _ := errors.AsType[Throttled](failure)
	end := finished{lane: l, at: b.store.Now().Time, isIdle: turn.IsIdle && failure == nil, leftSome: len(taken) < len(rows), asked: throttled.For}
	// Until the outcome is stored the lane stays busy, or its postings would be sent again and again.
	for {
		err := b.store.Write(context.WithoutCancel(ctx), func(tx *db.Tx) error { return settle(ctx, tx, taken, failure, throttled.For) })
		if err == nil {
			return end
		}
		b.log.Error("cannot store what became of a message", "error", err)
		select {
		case <-time.After(firstDelay):
		case <-ctx.Done():
			return end
		}
	}
}

// send takes one turn, and returns the rows that were due for it. Expired ones take a turn of their own.
func (b *Box) send(ctx context.Context, l lane) ([]db.Outbox, Turn, error) {
	now := b.store.Now()
	rows, err := b.store.DuePostings(ctx, db.DuePostingsParams{Channel: string(l.channel), Recipient: l.to, Now: now, Most: perTurn})
	if err != nil {
		return nil, Turn{}, err
	}
	expired := slices.DeleteFunc(slices.Clone(rows), func(row db.Outbox) bool { return now.Before(row.ExpiresAt.Time) })
	if len(expired) > 0 || len(rows) == 0 {
		return expired, Turn{IsIdle: true}, nil
	}
	due := make([]Posting, len(rows))
	for i, row := range rows {
		due[i] = Posting{Channel: l.channel, Kind: Kind(row.Kind), Subject: row.SubjectID, To: l.to, Expires: row.ExpiresAt}
	}
	turn, err := b.carriers[l.channel].courier(ctx, due)
	return rows, turn, err
}

// settle keeps failed postings until they expire, so that pages can show why.
// They are tried again together, and not before the service asked.
func settle(ctx context.Context, tx *db.Tx, rows []db.Outbox, failure error, asked time.Duration) (err error) {
	for _, row := range rows {
		switch {
		case failure == nil:
			err = tx.DeletePosting(ctx, row.ID)
		case errors.Is(failure, ErrPermanent):
			err = tx.FailPosting(ctx, failure.Error(), db.Time{}, row.ID)
		default:
			err = tx.FailPosting(ctx, failure.Error(), tx.Now.Plus(cmp.Or(asked, delayAfter(rows[0].Attempts))), row.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
