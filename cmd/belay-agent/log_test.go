package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/client/shipper"
	"belay/internal/guard"
)

func TestWhatIsLogged(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.relay.lose("/commands", 2)
	ends := func(call fields, event string, ending fields) {
		t.Helper()
		w.before(call).answers("")
		w.hook(event, call, ending).answers("")
	}
	ends(bash("echo hi"), "PostToolUse", fields{"tool_response": fields{"stdout": "private output"}})
	ends(bash("make"), "PostToolUseFailure", fields{"error": "Exit code 3\nprivate output"})
	ends(tool("Edit", fields{"file_path": "web/app.js", "old_string": "one", "new_string": "private"}), "PostToolUse", nil)
	ends(tool("Read", fields{"file_path": w.path("web/app.js")}), "PostToolUse", nil)
	server := bash("npm start")
	ends(server, "PostToolUse", fields{"tool_response": fields{"backgroundTaskId": "b"}})
	w.hook("UserPromptSubmit", fields{"prompt": fmt.Sprintf(
		"<task-notification><tool-use-id>%s</tool-use-id><status>failed</status><summary>failed with exit code 4</summary>", server["tool_use_id"])}).answers("")
	w.before(bash(forbidden)).answers("deny")
	w.before(bash("echo " + strings.Repeat("x", api.MaxCommandLength))).answers("deny")

	query := tool("mcp__db__query", fields{"sql": "select 1"})
	hook := w.before(query)
	w.allow(w.waiting(1))
	hook.answers("allow")
	w.hook("PostToolUse", query).answers("")

	w.wantLog("allow echo hi succeeded 0", "allow make failed 3", "allow web/app.js succeeded", "allow npm start background failed 4",
		"deny "+forbidden, "lost 1", `ask {"sql":"select 1"} approved succeeded`)
	w.before(bash("cat >> ~/.bashrc <<'END'\nprivate\nEND")).answers("deny")
	w.before(bash("cat > notes.txt <<END\nprivate\nEND")).answers("")
	if w.sees("[file content: 8 bytes", 2); strings.Contains(w.relay.traffic(), "private") {
		t.Errorf("output or content was sent:\n%s", w.relay.traffic())
	}
}

func TestAnOutage(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.server.Stop()
	secret := "ghp_" + strings.Repeat("a1B2", 9)

	w.hook("SessionStart").wait().exits(0).says("cannot be reached", "allowed work goes on")
	w.before(bash("deploy " + secret)).answers("")
	w.before(bash(risky)).answers("deny", "needs a person's approval", "cannot be reached")
	want := []string{"allow deploy [masked]", "ask " + risky + " unanswered"}
	var hooks []*process
	for range 20 {
		hooks, want = append(hooks, w.before(bash("ls"))), append(want, "allow ls")
	}
	for _, hook := range hooks {
		hook.answers("")
	}
	w.run("status").exits(1).says("cannot be reached", "allowed work goes on", "kB to deliver")
	w.run("check", "ls").exits(0).says("Allowed", "as last received")
	w.run("init").exits(1).says("cannot be reached", "check the address")
	for name, text := range w.snapshot(w.home) {
		if strings.Contains(text, secret) {
			t.Errorf("the secret is in %s", name)
		}
	}

	w.server.Restart()
	w.wantLog(want...)
}

func TestUninstallInAnOutageLosesNothing(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.server.Stop()
	w.before(bash("ls")).answers("")
	w.run("uninstall").exits(0).says("could not be delivered")
	w.server.Restart()
	w.connect()
	w.hook("SessionStart").answers("")
	w.wantLog("allow ls")
}

func TestACallThatCannotBeLoggedIsRefused(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.must(os.WriteFile(w.state().Path("spool"), nil, 0o600))
	w.before(bash("ls")).answers("deny", "command log cannot be written")
}

func TestACallThatGetsNoCheckpointIsNotLoggedAsRun(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.must(os.WriteFile(w.state().Path("checkpoints"), nil, 0o600))
	w.before(tool("Write", fields{"file_path": "web/app.js"})).answers("deny", "No checkpoint could be saved")
	w.wantLog("allow web/app.js failed")
}

func TestAnAllowedCallMakesNoRequest(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.streaming()
	before := w.relay.traffic()
	w.before(bash("ls")).answers("")
	w.wantLog("allow ls")
	if since := strings.TrimPrefix(w.relay.traffic(), before); strings.Count(since, "\n") != 1 || !strings.HasPrefix(since, "POST /api/v1/commands ") {
		t.Errorf("sent %s", since)
	}
}

func TestChangesReachARunningAgent(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.streaming()
	c := w.connection()
	w.useProfile(guard.Strict)
	eventually(t, "the new profile", func() bool {
		identity, _ := c.Identity()
		return identity.Profile.Level == guard.Strict
	})
	hook := w.before(bash("make"))
	w.waiting(1)

	w.revoke()
	hook.answers("deny", "revoked")
	eventually(t, "the background process to end", func() bool { return !shipper.Running(c) })
	w.server.Stop()
	for _, call := range []fields{bash("ls"), tool("Read", fields{"file_path": "a"}), tool("mcp__belay__next_task", nil)} {
		w.before(call).answers("deny", "token was revoked", "belay-agent init")
	}
	w.run("check", "ls").exits(1).says("every call is refused", "token was revoked")
	w.run("status").exits(1).says("token was revoked", "kept until belay-agent init")
}

func TestARevocationWhileIdleStopsTheFirstCall(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.revoke()
	w.before(bash("ls")).answers("deny", "token was revoked")
	w.before(bash("cat > notes.txt <<'END'\nconfidential\nEND")).answers("deny", "token was revoked")

	w.with("BELAY_TOKEN=" + w.newToken()).run("init").exits(0)
	w.before(bash("pwd")).answers("")
	w.sees("pwd", 1)
	contains(t, w.relay.traffic(), `"command":"ls"`, "[file content: 13 bytes")
}

func TestTheBackgroundProcessKeepsToRetryAfterAndEndsWhenIdle(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	c := w.connection()
	queue := func(from, to int) {
		for i := from; i < to; i++ {
			w.must(c.Spool().Append(api.Event{ID: fmt.Sprint(i), At: time.Now(), Call: api.Call{Command: "ls", Dir: w.root}, Verdict: guard.Allow}))
		}
	}
	queue(0, 1200)
	w.must(shipper.Run(t.Context(), c, programs[0], 0))
	if c.Spool().Bytes() != 0 || len(w.log()) != 1200 {
		t.Fatalf("it ended with %d events delivered", len(w.log()))
	}

	w.server.MoveClock(59 * time.Second)
	queue(1200, 1300)
	ended := make(chan error)
	go func() { ended <- shipper.Run(t.Context(), c, programs[0], 0) }()
	eventually(t, "the ceiling", func() bool { return shipper.Trouble(c) != "" })
	w.server.MoveClock(time.Minute)
	w.must(<-ended)
	if got := len(w.log()); got != 1300 {
		t.Errorf("%d events arrived", got)
	}
}
