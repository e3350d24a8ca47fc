package usage

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/adapter/claude"
	"belay/internal/client/adapter/cursor"
	"belay/internal/client/connection"
	"belay/internal/client/files"
	"belay/internal/client/remote"
)

// bench is a Claude Code session, whose clock goes a second on with each step.
type bench struct {
	Meter
	t          *testing.T
	transcript string
	now        time.Time
	sent       []api.Usage
	// room is how many more requests the server takes.
	room int
}

func newBench(t *testing.T) *bench {
	b := &bench{t: t, transcript: filepath.Join(t.TempDir(), "session.jsonl"), now: time.Now().Truncate(time.Second), room: 100}
	b.Meter = Meter{&connection.Connection{Home: connection.Home(t.TempDir())}, claude.Program{}, func(_ context.Context, usage api.Usage) error {
		if b.room == 0 {
			return &remote.Error{Code: api.Unavailable}
		}
		b.room, b.sent = b.room-1, append(b.sent, usage)
		return nil
	}}
	return b
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) hook(moment adapter.Moment, task string) time.Time {
	b.now = b.now.Add(time.Second)
	b.must(b.Note(adapter.Event{Moment: moment, Session: "session", Transcript: b.transcript}, task, b.now))
	return b.now
}

// line is a reply that is told from others by its input tokens.
func (b *bench) line(input int) string {
	b.now = b.now.Add(time.Second)
	return fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"id":"msg_%d","model":"large","content":"private words","usage":{"input_tokens":%[2]d}}}`+"\n",
		b.now.Format(time.RFC3339), input)
}

func (b *bench) write(text string) { b.must(files.Put(b.transcript, files.Text(b.transcript)+text)) }

func (b *bench) wantDelivery(want string) {
	b.t.Helper()
	b.sent = nil
	b.must(b.Deliver(b.t.Context()))
	var got []string
	for _, usage := range b.sent {
		for _, reply := range usage.Replies {
			got = append(got, fmt.Sprint(reply.Input, reply.Task))
		}
	}
	if strings.Join(got, " ") != want || strings.Contains(fmt.Sprint(b.sent), "private") {
		b.t.Errorf("delivered %q, want %q: %v", got, want, b.sent)
	}
}

func TestRepliesGoToTheTaskHeldAtTheTime(t *testing.T) {
	b := newBench(t)
	b.write(b.line(9)) // copied by a fork
	b.hook(adapter.SessionStart, "")
	b.write(b.line(1))
	b.hook(adapter.AfterTool, "A")
	b.write(b.line(2))
	b.must(files.Put(strings.TrimSuffix(b.transcript, ".jsonl")+"/subagents/workflow/agent-1.jsonl", b.line(3)))
	b.hook(adapter.AfterTool, "B")
	b.write(b.line(4))
	b.hook(adapter.AfterTool, "")
	b.write(b.line(5))
	b.wantDelivery("1 2A 4B 5 3A")
	b.wantDelivery("")
}

func TestOnlyWhatIsNewAndWholeIsRead(t *testing.T) {
	b := newBench(t)
	b.hook(adapter.SessionStart, "")
	b.wantDelivery("")
	second := b.line(2)
	b.write(b.line(1) + "not JSON\n" + b.line(-1) + b.line(0) + `{"type":"user","message":"` + strings.Repeat("x", 1<<20) + "\"}\n" + second[:len(second)-5])
	b.wantDelivery("1")
	b.write(second[len(second)-5:] + strings.TrimSpace(b.line(3)))
	b.wantDelivery("2 3")
	b.must(files.Put(b.transcript, b.line(4)))
	b.wantDelivery("4")
}

func TestAnOutageLosesNothingAndRepeatsNoBatch(t *testing.T) {
	b := newBench(t)
	b.hook(adapter.SessionStart, "")
	var lines strings.Builder
	for i := range api.MaxReplies + 2 {
		lines.WriteString(b.line(i + 1))
	}
	b.write(lines.String())
	if b.room = 1; b.Deliver(t.Context()) == nil || len(b.sent[0].Replies) != api.MaxReplies {
		t.Fatal("the second batch did not fail")
	}
	b.room = 1
	b.wantDelivery("501 502")
}

func TestAnOldSessionIsForgottenOnlyOnceItIsDelivered(t *testing.T) {
	b := newBench(t)
	b.now = b.now.Add(-2 * keptFor)
	b.hook(adapter.SessionStart, "")
	b.hook(adapter.BeforeTool, "")
	b.write(b.line(1))
	b.wantDelivery("")
	for room, wantKept := range []int{1, 0} {
		b.room = room
		err := b.deliverSince(t.Context(), time.Time{})
		if kept := len(files.List(root(b.Connection))); kept != wantKept || len(b.sent) != room {
			t.Errorf("%d sessions are kept after %d requests (%v)", kept, len(b.sent), err)
		}
	}
}

func TestWaitingAtThePromptIsAPause(t *testing.T) {
	b := newBench(t)
	b.hook(adapter.TurnEnd, "")
	b.hook(adapter.AfterTool, "A")
	since := b.hook(adapter.TurnEnd, "A")
	b.must(b.Deliver(t.Context()))
	b.must(b.Deliver(t.Context()))
	until := b.hook(adapter.Activity, "A")
	b.must(b.Deliver(t.Context()))
	if len(b.sent) != 2 || !b.sent[0].Pauses[0].Until.IsZero() {
		t.Fatalf("sent %v", b.sent)
	}
	if got := b.sent[1].Pauses[0]; got.Task != "A" || !got.Since.Equal(since) || !got.Until.Equal(until) {
		t.Errorf("the pause is %v", got)
	}
}

func TestAHookThatChangesNothingWritesNothing(t *testing.T) {
	b := newBench(t)
	for range 5 {
		b.hook(adapter.BeforeTool, "A")
	}
	if marks := marksIn(files.Text(filepath.Join(files.List(root(b.Connection))[0], marksFile))); len(marks) != 1 {
		t.Errorf("the marks are %v", marks)
	}
}

func TestNothingIsSentWithoutATranscriptToRead(t *testing.T) {
	b := newBench(t)
	b.hook(adapter.SessionStart, "")
	b.must(os.Mkdir(b.transcript, 0o700))
	b.wantDelivery("")
	b.must(os.Remove(b.transcript))
	b.write(b.line(1))
	b.Program = cursor.Program{}
	b.wantDelivery("")
}
