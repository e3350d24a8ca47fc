package commandlog_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/commandlog"
	"belay/internal/guard"
)

func (l logged) recordJSON(events ...string) api.EventReceipt {
	l.t.Helper()
	return apptest.Decode[api.EventReceipt](l.agent.Post("/commands", json.RawMessage(`{"events":[`+strings.Join(events, ",")+`]}`)))
}

func TestScriptsMaySpellVerdictsTheirOwnWay(t *testing.T) {
	l := start(t)
	var events []string
	for i, verdict := range []string{"allow", " ALLOWED ", "Ask", "held", "DENY", "blocked", "refused"} {
		events = append(events, fmt.Sprintf(`{"id":"%d","at":"2020-01-01T10:00:00+02:00","command":"ls","dir":"/w","verdict":%q}`, i, verdict))
	}
	l.recordJSON(events...)
	if got, want := l.column("verdict", ""), []string{"deny", "deny", "deny", "ask", "ask", "allow", "allow"}; !slices.Equal(got, want) {
		t.Errorf("the verdicts are %q, want %q", got, want)
	}
	if got := l.column("time", "")[0]; got != "2020-01-01T08:00:00Z" {
		t.Errorf("the time is %s", got)
	}
}

func TestAnEventIsRecordedOnce(t *testing.T) {
	l := start(t)
	if got := l.record(call("a", "first"), call("a", "again"), news("a", api.Failed)); got.Recorded != 2 || got.Repeated != 1 {
		t.Errorf("the receipt is %+v", got)
	}
	l.Restart()
	sameNews := api.Event{ID: "other", Of: "a", Outcome: api.Failed}
	var senders sync.WaitGroup
	for range 8 {
		senders.Go(func() { l.record(call("a", "again"), sameNews, call("b", "second")) })
	}
	senders.Wait()
	post(l.NewAgent(), call("a", "another agent's")).OK()
	l.wantCommands("", "another agent's", "second", "first")
	l.wantCommands("outcome=failed", "first")
}

func TestABadEventIsDroppedAloneAndCountedOnce(t *testing.T) {
	l := start(t)
	bad := map[string]string{
		`null`: "id is not text",
		`7`:    "not a JSON object",
		`{"id":"t","at":"yesterday","command":"ls","verdict":"allow"}`: "RFC 3339",
		`{"id":"c","command":["ls"],"verdict":"allow"}`:                `"command" has the wrong type`,
		`{"id":"v","command":"ls","verdict":"maybe"}`:                  "verdict is not",
		`{"id":"e","verdict":"allow"}`:                                 "no command",
		`{"id":"o","of":"good","outcome":"exploded"}`:                  "no known outcome",
		`{"id":"n","of":"never","outcome":"failed"}`:                   "not in the log",
		`{"id":"` + strings.Repeat("i", 129) + `","verdict":"allow"}`:  "id is not text",
		`{"id":"l","command":"` + strings.Repeat("é", 131073) + `"}`:   "longer than 131072",
	}
	for event, reason := range bad {
		for range 2 {
			got := l.recordJSON(event, `{"id":"good","command":"ls","verdict":"allow"}`)
			if len(got.Dropped) != 1 || !strings.Contains(got.Dropped[0].Reason, reason) || got.Recorded+got.Repeated != 1 {
				t.Errorf("%.80s gives %+v, want it dropped for %q", event, got, reason)
			}
		}
	}
	if got := strings.Count(l.page("").Lacks("ééé").Text(), "1 event dropped"); got != len(bad) {
		t.Errorf("the page counts %d dropped events, want %d", got, len(bad))
	}
	if got := l.record(call("v", "mended")); got.Recorded != 1 {
		t.Errorf("an event that was mended gives %+v", got)
	}
}

func TestTheLongestCommandIsKeptWhole(t *testing.T) {
	l := start(t)
	longest := strings.Repeat("é", api.MaxCommandLength-6) + " zebra"
	l.record(call("a", longest))
	l.wantCommands("q=zebra", longest)
	l.page("/1").Shows(longest)
	if size := len(l.page("").Body); size > 20_000 {
		t.Errorf("the list takes %d bytes", size)
	}
}

func TestTheClientsCountOfLostEventsShows(t *testing.T) {
	l := start(t)
	l.record(api.Event{ID: "a", Lost: 42, Reason: "The spool was full"})
	l.page("").Shows("42 events dropped. The spool was full")
	l.page("/1").Shows("42 events dropped", "The spool was full")
}

func TestABatchThatCannotBeReadIsRefused(t *testing.T) {
	l := start(t)
	post(l.agent, calls("a", api.MaxEvents+1)...).Fails(api.Invalid).Shows("501 events; the limit is 500")
	l.agent.Post("/commands", call("a", "not in a list")).Fails(api.Invalid)
	post(l.Client(l.APIToken), call("a", "ls")).Fails(api.Forbidden)
	l.wantCommands("")
}

func TestAClockThatRunsAheadDoesNotPinARow(t *testing.T) {
	l := start(t)
	ahead, late := call("a", "ahead"), call("c", "delivered late")
	ahead.At, late.At = l.Store.Now().AddDate(5, 0, 0), l.Store.Now().Add(-time.Hour)
	l.record(ahead)
	l.MoveClock(time.Second)
	l.record(call("b", "now"), late)
	l.wantCommands("", "now", "ahead", "delivered late")
}

func TestSecretsAreMaskedAgain(t *testing.T) {
	l := start(t)
	secret := "ghp_" + strings.Repeat("Zq7x", 9)
	event := call("a", "curl -H 'Authorization: Bearer "+secret+"' https://example.com")
	event.Dir, event.Reason, event.Tool, event.Task, event.Rule = "/"+secret, "it sends "+secret, secret, secret, guard.Rule(secret)
	event.Change = &api.Change{Fingerprint: secret}
	fetch := api.Event{ID: "b", Verdict: guard.Allow, Call: api.Call{Kind: guard.Fetch, Command: "https://user:" + secret + "@example.com"}}
	l.record(event, fetch, api.Event{ID: "c", Of: "a", Outcome: api.Declined, Reason: secret}, api.Event{ID: "d", Verdict: guard.Verdict(secret)})
	l.recordJSON(`{"id":"e","at":"` + secret + `"}`)
	l.page("").Shows("Authorization: Bearer [masked]", "https://user:[masked]@example.com")

	files, err := filepath.Glob(filepath.Join(l.Config.DataDir, "*"))
	must(t, err)
	// Closing one of the files here would release the server's locks on it.
	l.Stop()
	everything := []byte(l.Output.String())
	for _, file := range files {
		content, _ := os.ReadFile(file) // the write-ahead log has gone into the file
		everything = append(everything, content...)
	}
	if !bytes.Contains(everything, []byte("[masked]")) || bytes.Contains(bytes.ToLower(everything), []byte("zq7xzq7x")) {
		t.Error("the secret is in the data directory or the server's log, or the command is not")
	}
}

func TestTheCeilingOfAMinute(t *testing.T) {
	l := start(t)
	l.record(calls("a", 500)...)
	l.MoveClock(20 * time.Second)
	l.record(calls("b", 500)...)
	post(l.agent, calls("c", 201)...).Is(http.StatusTooManyRequests)
	l.record(calls("c", 200)...)

	l.Restart()
	refused := post(l.agent, news("a0", api.Failed), call("d", "one too many")).Fails(api.RateLimited).Shows("1200 commands a minute", "40s")
	if got := refused.Header.Get("Retry-After"); got != "40" {
		t.Errorf("Retry-After is %q, want 40", got)
	}
	l.wantCommands("outcome=failed")
	if got := l.record(append(calls("c", 200), news("a0", api.Failed))...); got.Recorded != 1 || got.Repeated != 200 {
		t.Errorf("at the ceiling, repeats and news give %+v", got)
	}
	post(l.NewAgent(), call("a", "another agent")).OK()

	l.MoveClock(40 * time.Second)
	l.record(calls("d", 500)...)
	post(l.agent, call("e", "the second batch still counts")).Fails(api.RateLimited)
}

func TestTheCeilingOfADay(t *testing.T) {
	l := start(t)
	l.record(calls("a", 10)...)
	l.MoveClock(time.Hour)
	// Recording that many would take seconds.
	must(t, l.tamper(fmt.Sprintf("INSERT INTO command_tallies VALUES (1, %d, %d)", commandlog.PerDay-1, l.Store.Now().UnixMilli())))
	l.MoveClock(time.Hour)
	l.record(call("b", "the last that fits"))
	refused := post(l.agent, call("c", "ls")).Fails(api.RateLimited).Shows("150000 commands a day")
	if got := refused.Header.Get("Retry-After"); got != fmt.Sprint(22*3600) {
		t.Errorf("Retry-After is %q, want 22 hours", got)
	}
	l.MoveClock(22 * time.Hour)
	l.record(calls("c", 10)...)
	post(l.agent, call("d", "ls")).Fails(api.RateLimited).Shows("1h0m0s")
}

func FuzzRecord(f *testing.F) {
	for _, seed := range []string{
		`{"id":"a","at":"2020-01-01T00:00:00Z","command":"ls\u0000\ud800","dir":"/","verdict":"allow","approval":-1}`,
		`{"id":"b","of":"a","outcome":"failed","exit_code":-9}`,
		`{"id":"c","at":"0000-01-01T00:00:00+23:00","kind":"write","verdict":"ask","change":{"files":1}}`,
		`{"id":"d","of":"d","lost":9223372036854775807}`, `[]`,
	} {
		f.Add([]byte(seed))
	}
	s := apptest.Start(f)
	agent, err := s.Accounts.Bearer(f.Context(), s.AgentToken)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, event []byte) {
		s.MoveClock(time.Minute)
		receipt, err := s.Commands.Record(t.Context(), agent, []json.RawMessage{event, event})
		if err != nil || receipt.Recorded > 1 || receipt.Recorded+receipt.Repeated+len(receipt.Dropped) != 2 {
			t.Fatalf("the receipt is %+v, %v", receipt, err)
		}
		if again, err := s.Commands.Record(t.Context(), agent, []json.RawMessage{event}); err != nil || again.Recorded != 0 {
			t.Fatalf("sent again, the receipt is %+v, %v", again, err)
		}
		_, err = commandlog.Verify(t.Context(), s.Store.Queries, nil)
		must(t, err)
	})
}
