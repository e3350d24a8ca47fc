package spool

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"belay/internal/api"
	"belay/internal/client/remote"
)

var errAway = &remote.Error{Code: api.Unavailable}

// receiver records each id once, as the server does.
type receiver struct {
	seen     map[string]bool
	commands []string
	lost     int64
}

func (r *receiver) send(batch []api.Event) error {
	if body, _ := json.Marshal(api.EventBatch{Events: batch}); len(batch) > api.MaxEvents || len(body) > api.MaxBodyBytes {
		return fmt.Errorf("a batch of %d events and %d bytes", len(batch), len(body))
	}
	if r.seen == nil {
		r.seen = map[string]bool{}
	}
	for _, event := range batch {
		if !r.seen[event.ID] && event.Lost == 0 {
			r.commands = append(r.commands, event.Command)
		} else if !r.seen[event.ID] {
			r.lost += event.Lost
		}
		r.seen[event.ID] = true
	}
	return nil
}

type failer interface{ Fatal(args ...any) }

func add(t failer, s Spool, commands ...string) {
	for _, command := range commands {
		if err := s.Append(api.Event{ID: command[:min(len(command), 20)], Call: api.Call{Command: command}}); err != nil {
			t.Fatal(err)
		}
	}
}

func drain(t failer, s Spool, send Send) {
	if err := s.Drain(send); err != nil || s.Bytes() != 0 {
		t.Fatal("drained with", err, "leaving", s.Bytes())
	}
}

func scribble(t failer, s Spool, text string) {
	file, err := os.OpenFile(s.path(openName), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		t.Fatal(err)
	}
}

func TestEveryEventArrivesOnceAndInOrder(t *testing.T) {
	top, runs := t.TempDir(), 0
	rapid.Check(t, func(t *rapid.T) {
		runs++
		s := Spool{dir: top + "/" + strconv.Itoa(runs), ceiling: Ceiling, segmentBytes: 200}
		var server receiver
		var want []string
		for i, step := range rapid.SliceOfN(rapid.SampledFrom([]string{"append", "append", "outage", "lost reply", "deliver"}), 0, 20).Draw(t, "steps") {
			switch step {
			case "append":
				want = append(want, strconv.Itoa(i))
				add(t, s, strconv.Itoa(i))
			case "outage":
				_ = s.Drain(func([]api.Event) error { return errAway })
			case "lost reply":
				_ = s.Drain(func(batch []api.Event) error { return errors.Join(server.send(batch), errAway) })
			default:
				drain(t, s, server.send)
			}
		}
		if drain(t, s, server.send); fmt.Sprint(server.commands) != fmt.Sprint(want) || server.lost != 0 {
			t.Fatalf("got %v and %d lost, want %v", server.commands, server.lost, want)
		}
	})
}

func TestWritersAndADrainAtOnce(t *testing.T) {
	s := Spool{dir: t.TempDir(), ceiling: Ceiling, segmentBytes: 1000}
	var server receiver
	var writers sync.WaitGroup
	for writer := range 8 {
		writers.Go(func() {
			for i := range 100 {
				if err := s.Append(api.Event{ID: fmt.Sprint(writer, i)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 50 {
		if err := s.Drain(server.send); err != nil {
			t.Error(err)
		}
	}
	writers.Wait()
	if drain(t, s, server.send); len(server.commands) != 800 {
		t.Errorf("got %d events", len(server.commands))
	}
}

func TestAFullSpoolKeepsTheOldAndCountsTheNew(t *testing.T) {
	s := Spool{dir: t.TempDir(), ceiling: 1000, segmentBytes: 200}
	for i := range 50 {
		add(t, s, strconv.Itoa(i))
	}
	if s.Bytes() > 1500 {
		t.Errorf("it grew to %d bytes", s.Bytes())
	}
	var server receiver
	if drain(t, s, server.send); server.commands[0] != "0" || server.lost == 0 || len(server.commands)+int(server.lost) != 50 {
		t.Errorf("got %v and %d lost", server.commands, server.lost)
	}
}

func TestNothingJamsTheSpool(t *testing.T) {
	s := At(t.TempDir())
	longest := strings.Repeat("é", api.MaxCommandLength)
	add(t, s, "first", longest, "x"+longest)
	scribble(t, s, "\n"+`{"id":"cut sho`)
	add(t, s, "poison")
	scribble(t, s, "\n\x00\xff\n{}\n"+strings.Repeat("x", 2*maxEventBytes))
	for i := range 8 { // each grows sixfold as JSON
		add(t, s, strconv.Itoa(i)+strings.Repeat("<", api.MaxCommandLength-1))
	}
	add(t, s, "last")

	var server receiver
	picky := func(batch []api.Event) error {
		for _, event := range batch {
			if event.Command == "poison" {
				return &remote.Error{Code: api.Invalid}
			}
		}
		return server.send(batch)
	}
	_ = s.Drain(func(batch []api.Event) error { _ = picky(batch[:min(4, len(batch))]); return errAway })
	drain(t, s, picky)
	if len(server.commands) != 11 || server.commands[1] != longest || server.commands[10] != "last" || server.lost != 6 {
		t.Errorf("got %d events and %d lost", len(server.commands), server.lost)
	}
}

func TestAServerThatRefusesEverythingLosesNothing(t *testing.T) {
	s := At(t.TempDir())
	add(t, s, "a", "b", "c")
	if err := s.Drain(func([]api.Event) error { return &remote.Error{Code: api.Invalid} }); err == nil {
		t.Fatal("no error")
	}
	var server receiver
	if drain(t, s, server.send); len(server.commands) != 3 {
		t.Errorf("got %v", server.commands)
	}
}

func TestARateLimitIsNotSpentOnRepeats(t *testing.T) {
	s := At(t.TempDir())
	for i := range 3 * api.MaxEvents {
		add(t, s, strconv.Itoa(i))
	}
	var server receiver
	for range 3 {
		allowance := 1
		_ = s.Drain(func(batch []api.Event) error {
			if allowance--; allowance < 0 {
				return &remote.Error{Code: api.RateLimited}
			}
			return server.send(batch)
		})
	}
	if len(server.commands) != 3*api.MaxEvents || s.Bytes() != 0 {
		t.Errorf("got %d events, leaving %d bytes", len(server.commands), s.Bytes())
	}
}

func FuzzCutBatch(f *testing.F) {
	f.Add([]byte("\n{\"id\":\"a\"}\n{\"id\n\n[]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		batch, rest := cutBatch("segment", data)
		if _, err := json.Marshal(batch); err != nil || len(data) > 0 && len(rest) >= len(data) {
			t.Errorf("no progress, or %v", err)
		}
	})
}
