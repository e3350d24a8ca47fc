package outbox_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"belay/db"
	"belay/internal/live"
	"belay/internal/outbox"
)

// rig is a box in a bubble, where time passes only when everything waits.
type rig struct {
	*outbox.Box
	t     *testing.T
	store *db.Store
	hub   *live.Hub
	began time.Time
	mu    sync.Mutex
	// calls holds the time of each call of a handler, by the posting's address.
	calls map[string][]time.Duration
}

func inBubble(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		store, err := db.Open(t.Context(), t.TempDir(), time.Now)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { store.Close() })
		hub := live.NewHub()
		test(&rig{Box: outbox.New(store, hub, slog.New(slog.DiscardHandler)), t: t, store: store, hub: hub, began: time.Now(), calls: map[string][]time.Duration{}})
	})
}

func (r *rig) handle(channel outbox.Channel, outcome func(context.Context) error) {
	r.Carry(channel, 4*time.Second, func(ctx context.Context, due []outbox.Posting) (outbox.Turn, error) {
		r.mu.Lock()
		r.calls[due[0].To] = append(r.calls[due[0].To], time.Since(r.began))
		r.mu.Unlock()
		return outbox.Turn{}, outcome(ctx)
	})
}

func (r *rig) run() (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	r.t.Cleanup(stop)
	return stop
}

// add queues a posting for a minute, in an operation that ends with outcome.
func (r *rig) add(channel outbox.Channel, to string, outcome error) {
	err := r.store.Write(r.t.Context(), func(tx *db.Tx) error {
		return errors.Join(outbox.Add(r.t.Context(), tx, r.hub, outbox.Posting{Channel: channel, Kind: "note", To: to, Expires: tx.Now.Plus(time.Minute)}), outcome)
	})
	if !errors.Is(err, outcome) {
		r.t.Fatal(err)
	}
}

func (r *rig) tickFor(seconds int) {
	for range seconds {
		time.Sleep(time.Second)
		if err := r.Retry(r.t.Context()); err != nil {
			r.t.Fatal(err)
		}
	}
}

func (r *rig) wantCalls(to string, seconds ...time.Duration) {
	r.t.Helper()
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.EqualFunc(r.calls[to], seconds, func(got, want time.Duration) bool { return got == want*time.Second }) {
		r.t.Errorf("%s was tried at %v, want at the seconds %d", to, r.calls[to], seconds)
	}
}

func succeed(context.Context) error { return nil }

func hang(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestEachCommittedPostingIsSentOnceWithoutATick(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.handle("good", succeed)
		r.run()
		for i := range 30 {
			r.add("good", fmt.Sprint(i), nil)
		}
		r.add("good", "undone", errors.New("the operation failed"))
		r.tickFor(10)
		for i := range 30 {
			r.wantCalls(fmt.Sprint(i), 0)
		}
		r.wantCalls("undone")
	})
}

func TestRetriesBackOffUntilThePostingExpires(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.handle("down", func(context.Context) error { return errors.New("down") })
		r.handle("closed", func(context.Context) error { return fmt.Errorf("no such address; %w", outbox.ErrPermanent) })
		r.run()
		r.add("down", "retried", nil)
		r.add("closed", "given up", nil)
		r.tickFor(200)
		r.wantCalls("retried", 0, 5, 15, 35)
		r.wantCalls("given up", 0)
	})
}

func TestAHangingChannelDelaysNoOther(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.handle("stuck", hang)
		r.handle("good", succeed)
		r.run()
		for i := range 20 {
			r.add("stuck", fmt.Sprint(i), nil)
		}
		r.add("good", "other", nil)
		r.tickFor(3)
		r.wantCalls("other", 0)
		r.wantCalls("0", 0)
		r.wantCalls("19")
	})
}

func TestAPostingCutShortByShutdownIsSentAtTheNextStart(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.handle("good", hang)
		stop := r.run()
		r.add("good", "waiting", nil)
		r.tickFor(1)
		stop()
		r.handle("good", succeed)
		r.run()
		r.tickFor(10)
		r.wantCalls("waiting", 0, 1)
	})
}

func TestAStreamOfPostingsIsFoldedMoreAndMoreUntilItEnds(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.handle("good", succeed)
		r.run()
		for range 100 {
			r.add("good", "busy", nil)
			time.Sleep(130 * time.Millisecond)
		}
		time.Sleep(17 * time.Second)
		r.add("good", "busy", nil)
		synctest.Wait()
		r.add("good", "busy", nil)
		r.tickFor(5)
		r.wantCalls("busy", 0, 1, 3, 7, 11, 15, 30, 31)
	})
}

func TestAServicesWaitHoldsBackOnlyThatRecipient(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.handle("busy", func(context.Context) error { return outbox.Throttled{For: 40 * time.Second} })
		r.run()
		r.add("busy", "told to wait", nil)
		r.tickFor(10)
		r.add("busy", "told to wait", nil)
		r.add("busy", "other", nil)
		r.tickFor(35)
		r.wantCalls("told to wait", 0, 40)
		r.wantCalls("other", 10)
	})
}

func TestPostingsThatCannotBeFoldedGoASecondApart(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.Carry("single", time.Minute, func(_ context.Context, due []outbox.Posting) (outbox.Turn, error) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.calls[due[0].To] = append(r.calls[due[0].To], time.Since(r.began))
			return outbox.Turn{Taken: 1}, nil
		})
		for range 4 {
			r.add("single", "chat", nil)
		}
		r.run()
		r.tickFor(10)
		r.wantCalls("chat", 0, 1, 2, 3)
	})
}
