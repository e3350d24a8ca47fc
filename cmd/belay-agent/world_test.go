package main

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"belay/db"
	"belay/internal/approvals"
	"belay/internal/apptest"
	"belay/internal/guard"
	"belay/internal/live"
	"belay/internal/work"
)

// world is a machine and the real server, with a relay between them.
type world struct {
	machine
	server *apptest.Server
	relay  *relay
	// database is a second connection to the server's file.
	database *sql.DB
}

// firstAgent is the id of the agent that the server starts with, and of its token.
const firstAgent db.ID = 1

func newWorld(t testing.TB) *world {
	server := apptest.Start(t)
	database, err := sql.Open("sqlite3", filepath.Join(server.Config.DataDir, db.FileName))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = database.Close() })
	return &world{server: server, database: database, relay: newRelay(t, server.URL), machine: newMachine(t)}
}

func connectedWorld(t testing.TB) *world {
	w := newWorld(t)
	w.connect()
	return w
}

func (w *world) connect() {
	w.t.Helper()
	w.with("BELAY_TOKEN="+w.server.AgentToken).run("init", "--url", w.relay.url, "--agent", "claude-code").exits(0)
}

// streaming starts a session, and waits until its background process follows the server.
func (w *world) streaming() {
	w.hook("SessionStart").answers("")
	w.sees("GET /api/v1/agent/stream ", 1)
}

// sees waits until the client has made a request so many times.
func (w *world) sees(request string, times int) {
	w.t.Helper()
	eventually(w.t, request, func() bool { return strings.Count(w.relay.traffic(), request) >= times })
}

// waiting returns the id of a request for approval once a hook waits on it.
func (w *world) waiting(id db.ID) db.ID {
	w.t.Helper()
	w.sees(fmt.Sprintf("GET /api/v1/approvals/%d ", id), 1)
	return id
}

func (w *world) allow(id db.ID) {
	w.must(w.server.Approvals.Allow(w.t.Context(), w.server.Project, id, approvals.Once))
}

func (w *world) allowAlways(id db.ID) {
	w.must(w.server.Approvals.Allow(w.t.Context(), w.server.Project, id, approvals.Always))
}

func (w *world) decline(id db.ID, reason string) {
	w.must(w.server.Approvals.Decline(w.t.Context(), w.server.Project, id, reason))
}

func (w *world) answer(id db.ID, words, file string) {
	answer := work.Answer{Words: words, Uploads: []work.Upload{{Name: file, Content: []byte("content")}}}
	w.must(w.server.Work.Answer(w.t.Context(), w.server.Project, id, answer))
}

func (w *world) revoke() {
	w.must(w.server.Accounts.RevokeAgent(w.t.Context(), w.server.Project, firstAgent))
}

func (w *world) newToken() string {
	issued, err := w.server.Accounts.RenewAgent(w.t.Context(), w.server.Project, firstAgent, 0)
	w.must(err)
	return issued.Token
}

func (w *world) useProfile(level guard.Level) {
	_, err := w.database.Exec("UPDATE projects SET level = ?", level)
	w.must(err)
	w.server.Write(func(tx *db.Tx) error {
		w.server.Hub.Announce(tx, w.server.Project.Project.ID, live.Rules)
		return nil
	})
}

// log returns the server's command log, a call and all its news on each line.
func (w *world) log() (lines []string) {
	rows, err := w.database.Query(`
		SELECT iif(lost, 'lost ' || lost, verdict || ' ' || command || iif(task = '', '', ' in ' || task)) || coalesce((
			SELECT group_concat(' ' || outcome || coalesce(' ' || exit_code, ''), '' ORDER BY id)
			FROM command_log AS news WHERE news.call_id = logged.id AND news.outcome != ''), '')
		FROM command_log AS logged WHERE outcome = '' OR lost ORDER BY id`)
	w.must(err)
	defer rows.Close()
	for rows.Next() {
		var line string
		w.must(rows.Scan(&line))
		lines = append(lines, line)
	}
	w.must(rows.Err())
	return lines
}

// wantLog waits until all has been delivered, and checks the whole log.
func (w *world) wantLog(want ...string) {
	w.t.Helper()
	spool := w.connection().Spool()
	eventually(w.t, "the log to be delivered", func() bool { return spool.Bytes() == 0 })
	if got := w.log(); !slices.Equal(got, want) {
		w.t.Errorf("the log is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
