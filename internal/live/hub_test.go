package live_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"belay/db"
	"belay/internal/live"
)

func TestListenersHearOfCommittedChangesInTheirProject(t *testing.T) {
	store, err := db.Open(t.Context(), t.TempDir(), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	hub := live.NewHub()
	announce := func(project db.ID, topic live.Topic, outcome error) {
		if err := store.Write(t.Context(), func(tx *db.Tx) error {
			hub.Announce(tx, project, topic)
			return outcome
		}); !errors.Is(err, outcome) {
			t.Fatal(err)
		}
	}
	listener := hub.Listen(live.Key{Of: 1, Topic: live.Tasks}, live.Key{Of: 1, Topic: live.Feed}, live.Key{Of: 1, Topic: live.Agents})

	// Nobody takes these meanwhile, and the writer is not held up.
	for range 10 {
		announce(1, live.Tasks, nil)
	}
	announce(1, live.Agents, nil)
	announce(1, live.Feed, errors.New("rolled back"))
	announce(2, live.Feed, nil)
	announce(1, live.Commands, nil)
	<-listener.Changed()
	if got := listener.Take(); !slices.Equal(got, []live.Topic{live.Agents, live.Tasks}) {
		t.Errorf("the listener heard of %v", got)
	}

	listener.Close()
	announce(1, live.Tasks, nil)
	if got := listener.Take(); len(got) > 0 {
		t.Errorf("the closed listener heard of %v", got)
	}
}

func TestAwaitEndsAtShutdown(t *testing.T) {
	hub, checks := live.NewHub(), 0
	err := hub.Await(t.Context(), time.Hour, nil, func() (bool, error) {
		checks++
		hub.Close()
		return false, nil
	})
	if err != nil || checks != 1 {
		t.Errorf("it ended with %v after %d checks", err, checks)
	}
}
