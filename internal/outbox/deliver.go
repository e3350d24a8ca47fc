package outbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	"belay/db"
)

// perChannel is how many notices of one channel are sent at a time.
const perChannel = 4

// Run sends notices until ctx ends. One that is cut short stays queued.
func (b *Box) Run(ctx context.Context) {
	sending := map[Channel]map[db.ID]bool{}
	for _, channel := range b.channels {
		sending[channel] = map[db.ID]bool{}
	}
	done := make(chan db.Outbox)
	for ctx.Err() == nil {
		for channel, underWay := range sending {
			b.start(ctx, channel, underWay, done)
		}
		select {
		case row := <-done:
			delete(sending[Channel(row.Channel)], row.ID)
		case <-b.wake:
		case <-ctx.Done():
		}
	}
	for _, underWay := range sending {
		for range underWay {
			<-done
		}
	}
}

// start fills the channel's free places with notices that are due.
func (b *Box) start(ctx context.Context, channel Channel, underWay map[db.ID]bool, done chan<- db.Outbox) {
	due, err := b.store.DueNotices(ctx, string(channel), b.store.Now(), perChannel)
	if err != nil && ctx.Err() == nil {
		b.log.Error("cannot read the outbox", "error", err)
	}
	for _, row := range due {
		if !underWay[row.ID] && len(underWay) < perChannel {
			underWay[row.ID] = true
			go func() {
				b.deliver(ctx, row)
				done <- row
			}()
		}
	}
}

func (b *Box) deliver(ctx context.Context, row db.Outbox) {
	failure := b.send(ctx, row)
	if failure != nil && ctx.Err() != nil {
		return
	} else if failure != nil {
		b.log.Warn("a notice was not delivered", "channel", row.Channel, "kind", row.Kind, "attempt", row.Attempts+1, "error", failure)
	}
	// Until the outcome is stored the notice keeps its place, or it would be sent again and again.
	for {
		err := b.store.Write(context.WithoutCancel(ctx), func(tx *db.Tx) error { return settle(ctx, tx, row, failure) })
		if err == nil {
			return
		}
		b.log.Error("cannot store what became of a notice", "error", err)
		select {
		case <-time.After(firstDelay):
		case <-ctx.Done():
			return
		}
	}
}

func (b *Box) send(ctx context.Context, row db.Outbox) error {
	notice := Notice{Channel: Channel(row.Channel), Kind: Kind(row.Kind), Subject: row.SubjectID, To: row.Recipient, Expires: row.ExpiresAt}
	if !b.store.Now().Before(notice.Expires.Time) {
		return nil
	}
	handler, ok := b.handlers[route{notice.Channel, notice.Kind}]
	if !ok {
		return fmt.Errorf("this version cannot send it; %w", ErrPermanent)
	}
	return handler(ctx, notice)
}

// settle keeps a failed notice until it expires, so that pages can show why.
func settle(ctx context.Context, tx *db.Tx, row db.Outbox, failure error) error {
	switch {
	case failure == nil:
		return tx.DeleteNotice(ctx, row.ID)
	case errors.Is(failure, ErrPermanent):
		return tx.FailNotice(ctx, failure.Error(), db.Time{}, row.ID)
	}
	return tx.FailNotice(ctx, failure.Error(), tx.Now.Plus(delayAfter(row.Attempts)), row.ID)
}
