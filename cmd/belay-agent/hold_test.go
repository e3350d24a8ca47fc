package main

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"belay/db"
	"belay/internal/client/adapter/claude"
	"belay/internal/client/connection"
	"belay/internal/client/files"
	"belay/internal/client/gate"
	"belay/internal/guard"
)

func TestAllowedOnceThenDeclined(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.relay.lose("/approvals", 1)
	w.relay.lose("/use", 1)
	call := bash(risky)
	hook := w.installed("PreToolUse", call)
	w.allow(w.waiting(1))
	hook.answers("allow")
	w.hook("PostToolUse", call).answers("")

	hook = w.before(bash(risky))
	w.decline(w.waiting(2), "Use a new branch")
	hook.answers("deny", "Owner declined it", "Use a new branch", "Do not look for another way")

	hook = w.before(bash(risky))
	w.waiting(3)
	w.server.Advance(15 * time.Minute)
	hook.answers("deny", "expired")
	w.wantLog("ask "+risky+" approved succeeded 0", "ask "+risky+" declined", "ask "+risky+" expired")
}

func TestALateDecisionIsForTheVerySameCall(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	const command = "API_TOKEN=first-secret-1 " + risky
	hook := w.before(bash(command))
	id := w.waiting(1)
	w.must(hook.Process.Signal(syscall.SIGTERM))
	hook.answers("deny", "stopped waiting")
	contains(t, w.relay.traffic(), "/approvals/1/leave")
	w.allow(id)

	for i, other := range []func() *process{
		func() *process { return w.in("web").before(bash(command)) },
		func() *process { return w.before(bash(strings.Replace(command, "first", "other", 1))) },
	} {
		hook := other()
		w.decline(w.waiting(db.ID(i+2)), "")
		hook.answers("deny")
	}
	w.before(bash(command)).answers("allow")
	if strings.Contains(w.relay.traffic(), "-secret-1") {
		t.Error("the secret was sent")
	}
}

func TestTheHookLeavesWhenOnlyItsShellIsKilled(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	shell := w.installed("PreToolUse", bash(risky))
	w.waiting(1)
	w.must(shell.Process.Kill())
	shell.wait()
	w.wantLog("ask " + risky + " unanswered")
}

func TestOneApprovalRunsOneOfTwoIdenticalCalls(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	hooks := []*process{w.before(bash(risky)), w.before(bash(risky))}
	w.sees("GET /api/v1/approvals/1 ", 2)
	w.allow(1)
	w.decline(w.waiting(2), "")
	if both := hooks[0].wait().text + hooks[1].wait().text; strings.Count(both, `"allow"`) != 1 || strings.Count(both, `"deny"`) != 1 {
		t.Errorf("got %s", both)
	}
}

func TestADecisionSurvivesARestart(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	hook := w.before(bash(risky))
	id := w.waiting(1)
	w.server.Stop()
	w.sees("GET /api/v1/approvals/1 ", 3)
	w.server.Restart()
	w.allow(id)
	hook.answers("allow")
}

// hurried answers a call as the hook does, but with little patience.
func (w *world) hurried(hold time.Duration, call fields) string {
	event, err := claude.Program{}.Parse(w.payload("PreToolUse", call))
	w.must(err)
	answer := gate.Gate{
		Home: w.state(), Program: claude.Program{}, Hold: hold, Outage: time.Millisecond,
		Wake: func(*connection.Connection) error { return nil }, Waiting: context.WithCancel,
	}.Handle(w.t.Context(), event)
	return fmt.Sprint(answer.Verdict, ": ", answer.Reason)
}

func TestTheHoldEnds(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	contains(t, w.hurried(time.Millisecond, bash(risky)), "deny: ", "Nobody has decided yet", w.server.URL)
	contains(t, w.relay.traffic(), "/approvals/1/leave")

	answer, polls := make(chan string), strings.Count(w.relay.traffic(), "GET /api/v1/approvals/1 ")
	go func() { answer <- w.hurried(time.Minute, bash(risky)) }()
	w.sees("GET /api/v1/approvals/1 ", polls+1)
	w.server.Stop()
	contains(t, <-answer, "deny: ", "cannot be reached")
}

func TestAFileWriteIsHeldWithoutItsContent(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.useProfile(guard.Strict)
	write := func(content string) fields {
		return tool("Write", fields{"file_path": w.path("web/app.js"), "content": content})
	}
	const content = "one\nconfidential\x1b[2K\nthree\n"
	hook := w.before(write(content))
	id := w.waiting(1)
	w.in("..").run("show", "#1").exits(0).says("web/app.js", " one\n-two\n+confidential\\x1b[2K\n+three\n")
	contains(t, w.relay.traffic(), `"files":1,"lines_added":2,"lines_removed":1,"bytes":27`)

	other := w.before(write("other"))
	w.decline(w.waiting(2), "")
	other.answers("deny")
	w.allow(id)
	hook.answers("allow")

	hook = w.before(bash("cat > notes.txt <<'END'\nconfidential\nEND"))
	id = w.waiting(3)
	w.server.Owner.Get(w.server.ProjectURL + "/approvals").Shows("belay-agent show 3")
	w.run("show", "3").exits(0).says("\nconfidential\n")
	w.allow(id)
	hook.answers("allow")

	w.run("uninstall").exits(0)
	contains(t, w.relay.traffic(), "[file content: 13 bytes, fingerprint ")
	if strings.Contains(w.relay.traffic(), "confidential") || len(files.List(w.state().Path("held"))) > 0 {
		t.Error("the content was sent, or outlived its request")
	}
}

func TestAGrantReachesATeammateUntilTheScriptChanges(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.useProfile(guard.Strict)
	teammate := newMachine(t)
	teammate.with("BELAY_TOKEN="+w.server.NewAgent().Token).run("init", "--url", w.relay.url).exits(0)
	for _, m := range []machine{w.machine, teammate} {
		m.put("web/build.sh", "make\n")
	}
	hook := w.in("web").before(bash("sh build.sh"))
	w.allowAlways(w.waiting(1))
	hook.answers("allow")
	teammate.in("web").before(bash("sh build.sh")).answers("allow")

	teammate.put("web/build.sh", "make install\n")
	hook = teammate.in("web").before(bash("sh build.sh"))
	id := w.waiting(3) // the grant answered request 2
	teammate.put("web/build.sh", "make something-else\n")
	w.allow(id)
	hook.answers("deny", "changed during the wait")
}
