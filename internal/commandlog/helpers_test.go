package commandlog_test

import (
	"database/sql"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/db"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/guard"
)

// logged is a server with one agent that writes to its log.
type logged struct {
	*apptest.Server
	t     *testing.T
	agent *apptest.Client
}

func start(t *testing.T) logged {
	t.Helper()
	t.Parallel()
	s := apptest.Start(t)
	return logged{s, t, s.Client(s.AgentToken)}
}

func call(id, command string) api.Event {
	return api.Event{ID: id, Call: api.Call{Command: command, Dir: "/work/shop"}, Verdict: guard.Allow}
}

func calls(prefix string, n int) []api.Event {
	events := make([]api.Event, n)
	for i := range events {
		events[i] = call(fmt.Sprint(prefix, i), fmt.Sprint("echo ", prefix, i))
	}
	return events
}

func news(of string, outcome api.Outcome) api.Event {
	return api.Event{ID: of + "-" + string(outcome), Of: of, Outcome: outcome}
}

func post(agent *apptest.Client, events ...api.Event) *apptest.Reply {
	return agent.Post("/commands", api.EventBatch{Events: events})
}

func (l logged) record(events ...api.Event) api.EventReceipt {
	l.t.Helper()
	return apptest.Decode[api.EventReceipt](post(l.agent, events...))
}

func (l logged) page(rest string) *apptest.Reply {
	l.t.Helper()
	return l.Owner.Get(l.ProjectURL + "/commands" + rest)
}

// column returns one column of the export, the latest call first.
func (l logged) column(name, query string) []string {
	l.t.Helper()
	table, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(l.page(".csv?"+query).OK().Body, "\uFEFF"))).ReadAll()
	must(l.t, err)
	var cells []string
	for _, row := range table[1:] {
		cells = append(cells, row[slices.Index(table[0], name)])
	}
	return cells
}

func (l logged) wantCommands(query string, want ...string) {
	l.t.Helper()
	if got := l.column("command", query); !slices.Equal(got, want) {
		l.t.Errorf("?%s gives %q, want %q", query, got, want)
	}
}

// tamper runs SQL as someone who has the file.
func (l logged) tamper(statements string) error {
	l.t.Helper()
	conn, err := sql.Open("sqlite3", filepath.Join(l.Config.DataDir, db.FileName))
	must(l.t, err)
	defer conn.Close()
	_, err = conn.ExecContext(l.t.Context(), statements)
	return err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
