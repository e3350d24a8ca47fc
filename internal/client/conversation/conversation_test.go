package conversation

import (
	"testing"
	"time"

	"belay/internal/client/connection"
	"belay/internal/client/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func begin(t *testing.T, c *connection.Connection, session, task string) *Conversation {
	t.Helper()
	conversation, err := Begin(c, NewID(), "")
	must(t, err)
	t.Cleanup(func() { must(t, conversation.End()) })
	must(t, conversation.Hold(task))
	must(t, Tie(c, session, `[{"text":"`+Tag(conversation.ID)+`\nA task"}]`))
	return conversation
}

func TestEachSessionHasItsOwnTask(t *testing.T) {
	c := &connection.Connection{Home: connection.Home(t.TempDir())}
	first, second := begin(t, c, "one", "SHOP-1"), begin(t, c, "../../two", "SHOP-2")
	must(t, Tie(c, "one", Tag(first.ID)+" a description that quotes "+Tag(second.ID)))
	must(t, Tie(c, "one", Tag("../made-up")))
	for session, want := range map[string]string{"one": "SHOP-1", "../../two": "SHOP-2", "three": ""} {
		if got := Task(c, session); got != want {
			t.Errorf("%s: got %q, want %q", session, got, want)
		}
	}
}

func TestAKnownSessionIsTiedToItsFirstConversation(t *testing.T) {
	c := &connection.Connection{Home: connection.Home(t.TempDir())}
	for _, task := range []string{"SHOP-1", "SHOP-2"} {
		conversation, err := Begin(c, NewID(), "one")
		must(t, err)
		t.Cleanup(func() { must(t, conversation.End()) })
		must(t, conversation.Hold(task))
		if got := Task(c, "one"); got != "SHOP-1" {
			t.Errorf("got %q", got)
		}
	}
}

func TestStopIsToldOnce(t *testing.T) {
	c := &connection.Connection{Home: connection.Home(t.TempDir())}
	must(t, begin(t, c, "one", "").Stop("stop"))
	for _, want := range []string{"stop", ""} {
		if got := TakeStop(c, "one"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAKilledProcessHoldsNothing(t *testing.T) {
	c := &connection.Connection{Home: connection.Home(t.TempDir())}
	must(t, begin(t, c, "killed", "SHOP-1").lock.Close())
	if task := Task(c, "killed"); task != "" || AnyAlive(c) {
		t.Errorf("got %q", task)
	}
	begin(t, c, "living", "SHOP-2")
	Sweep(c, time.Now().Add(time.Hour))
	if task := Task(c, "living"); task != "SHOP-2" || !AnyAlive(c) || len(files.List(c.Path("conversations"))) != 1 || len(files.List(c.Path("sessions"))) != 1 {
		t.Errorf("the sweep must take the dead and leave the living; got %q", task)
	}
}
