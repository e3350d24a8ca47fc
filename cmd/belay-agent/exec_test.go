package main

import (
	"testing"

	"belay/internal/client/files"
)

func TestExecRunsAndLogsWhatIsAllowed(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.run("exec", "--", "echo", "--a=b", "$HOME; x").exits(0).says("--a=b $HOME; x\n")
	w.start("typed", client(), "exec", "--", "cat; exit 3").wait().exits(3).says("typed")
	w.run("exec", "--", "no-such-program", "x").exits(127)
	w.wantLog("allow echo --a=b '$HOME; x' succeeded 0", "allow cat; exit 3 failed 3", "allow no-such-program x failed 127")
}

func TestExecWaitsForAPerson(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.put(".cursor/keep", "")
	declined := w.start("", client(), "exec", "--", "touch", ".cursor/one")
	w.decline(w.waiting(1), "not that one")
	declined.wait().exits(126).says("waiting for a person's approval at "+w.server.ProjectURL+"/approvals/1", "not that one")

	allowed := w.start("", client(), "exec", "--", "touch", ".cursor/two")
	w.allow(w.waiting(2))
	allowed.wait().exits(0)
	if files.Exists(w.path(".cursor/one")) || !files.Exists(w.path(".cursor/two")) {
		t.Errorf("got %v", files.List(w.path(".cursor")))
	}
	w.wantLog("ask touch .cursor/one declined", "ask touch .cursor/two approved succeeded 0")
}

func TestExecWithoutAConnection(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run("exec", "--", "echo", "plain").exits(0).says("plain")
	m.run("exec", "--", "touch", ".mcp.json").exits(126).says("not connected")
	m.run("exec", "--agent", "codex", "--", "touch", "file").exits(126).says("Codex is not connected", "init --agent codex")
	if files.Exists(m.path(".mcp.json")) || files.Exists(m.path("file")) {
		t.Error("a refused command ran")
	}
}
