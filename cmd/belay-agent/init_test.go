package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/internal/client/files"
)

func TestInitMergesAndUninstallRestores(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.put("CLAUDE.md", "# Shop\n")
	w.put(".mcp.json", `{"mcpServers": {"db": {"command": "db", "args": ["a", "b"]}}}`)
	w.commit()
	original := w.snapshot(w.root)

	w.in("web").with("BELAY_TOKEN= "+w.server.AgentToken+"\r\n").run("init", "--url", w.relay.url+"/", "--agent", "Claude-Code").
		exits(0).says("Connected Claude Code to Shop", "Standard", "a file that only you can read")
	if got := w.git("status", "--porcelain"); got != " M .mcp.json\n M CLAUDE.md\n?? .belay.json\n" {
		t.Errorf("git sees:\n%s", got)
	}
	connected := w.snapshot(w.root)
	for name, text := range connected {
		if strings.Contains(text, w.server.AgentToken) || name != ".claude/settings.local.json" && strings.Contains(text, binDir) {
			t.Errorf("%s is not fit to commit:\n%s", name, text)
		}
	}
	w.run("init").exits(0).says("No file needed changing")
	if !maps.Equal(w.snapshot(w.root), connected) {
		t.Error("a second run changed something")
	}
	w.run("status").exits(0).says("Shop", "owned by Owner", "Standard", "answers", "a file that only you can read", "all delivered")

	w.run("uninstall").exits(0).says("Disconnected", "removed  .belay.json")
	if got := w.snapshot(w.root); !maps.Equal(got, original) {
		t.Errorf("got %q", got)
	}
	for name, text := range w.snapshot(w.home) {
		if strings.Contains(text, w.server.AgentToken) {
			t.Errorf("the token stayed in %s", name)
		}
	}
	w.run("uninstall").exits(0).says("nothing to take out")
}

func TestInitRefusesAndChangesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	refuses := func(m machine, want string, args ...string) {
		t.Helper()
		before := w.snapshot(w.home)
		m.run(append([]string{"init"}, args...)...).exits(1).says(want)
		if !maps.Equal(w.snapshot(w.home), before) {
			t.Errorf("files changed although %s", want)
		}
	}
	m, url := w.with("BELAY_TOKEN="+w.server.AgentToken), "--url="+w.relay.url
	refuses(m, "say which server")
	refuses(m, "works with claude-code, codex", url, "--agent", "emacs")
	refuses(m, "plain HTTP", "--url", "http://belay.example.com")
	refuses(m, "no such file", url, "--ca", "missing.pem")
	refuses(m.in(".."), "whole home directory", url)
	refuses(m.in("../.."), "whole home directory", url)
	refuses(w.machine, "no token was given", url)
	refuses(w.with("BELAY_TOKEN=two words"), "copy it again", url)
	w.put(".belay.json", `{"url":"`+w.relay.url+`"}`)
	refuses(m, "say where the token may go")
	if sent := w.relay.traffic(); sent != "" {
		t.Errorf("sent %s", sent)
	}

	refuses(w.with("BELAY_TOKEN=wrong"), "does not know this token", url)
	refuses(w.with("BELAY_TOKEN="+w.server.APIToken), "not an agent's", url)
	w.put(".mcp.json", "{\n// a comment\n}")
	refuses(m, ".mcp.json: line 2", url)
	w.put(".claude/settings.local.json", "{}")
	w.commit()
	refuses(m, "git rm --cached", url)
}

func TestTheGuardSurvivesChangesToTheRepository(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.git("branch", "old")
	w.git("worktree", "add", "-q", "../first", "-b", "first")
	w.start(w.server.AgentToken+"\n", "sh", "-c", "cd ../first && belay-agent init --url "+w.relay.url).wait().exits(0)
	w.git("checkout", "-q", "old")
	w.git("worktree", "add", "-q", "../second", "-b", "second")

	for _, dir := range []string{".", "web", "../first", "../second/web"} {
		w.in(dir).installed("PreToolUse", bash("echo "+dir)).answers("")
	}
	w.in("..").with("CLAUDE_PROJECT_DIR="+w.root).installed("PreToolUse", bash("echo left")).answers("")
	w.wantLog("allow echo .", "allow echo web", "allow echo ../first", "allow echo ../second/web", "allow echo left")
	w.start(w.payload("PreToolUse", bash(risky)), client(), "hook", "claude-code", "--unconnected").answers("")
}

func TestAColleagueIsNotHindered(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.commit()
	colleague := newMachine(t)
	colleague.git("clone", "-q", w.root, "../clone")
	if _, err := os.Stat(colleague.path("../clone/.claude")); err == nil {
		t.Error("the hook was committed")
	}
	colleague.in("../clone").startMCP().fails("next_task", nil, "not connected", "belay-agent init")
}

func TestARunningSessionKeepsItsHook(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.put(".claude/settings.json", `{"model":"another"}`)
	w.installed("ConfigChange").answers("")
	w.put(".claude/settings.json", `{"disableAllHooks":true}`)
	w.installed("ConfigChange").wait().exits(2).says("disableAllHooks")
	w.run("status").exits(1).says("PROBLEM: disableAllHooks")
	w.run("init").exits(1).says("not guarded yet")
}

func TestLostStateRefusesUntilInitMendsIt(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.server.Stop()
	w.must(os.Remove(w.connection().Path("identity.json")))
	w.before(tool("Read", fields{"file_path": "a"})).answers("deny", "trust profile is not on this machine")
	w.server.Restart()
	w.must(files.Put(files.List(w.state().Path("repositories"))[0], "{"))
	w.before(bash("ls")).answers("deny", "damaged", "belay-agent init")

	w.must(os.Remove(filepath.Join(w.root, "CLAUDE.md")))
	w.connect()
	w.before(bash("ls")).answers("")
	w.run("status").exits(0)
}

func TestAProjectFileThatPointsElsewhere(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	elsewhere := newRelay(t, w.server.URL)
	w.put(".belay.json", `{"url":"`+elsewhere.url+`","project":"SHOP"}`)
	sent := w.relay.traffic()

	w.hook("SessionStart").wait().exits(0).says("nothing is sent", "belay-agent init")
	w.before(bash("ls")).answers("")
	w.before(bash(risky)).answers("deny", "belay-agent init")
	w.startMCP().fails("next_task", nil, "belay-agent init")
	w.run("status").exits(1).says("nothing is sent")
	if elsewhere.traffic() != "" || w.relay.traffic() != sent {
		t.Errorf("sent %s%s", elsewhere.traffic(), w.relay.traffic())
	}

	w.run("init").exits(0).says("named", elsewhere.url)
	w.hook("SessionStart").answers("")
	w.wantLog("allow ls", "ask "+risky+" unanswered")
}

func TestInitAsksForATokenWhenTheSavedOneWasRevoked(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.revoke()
	w.start(w.newToken(), client(), "init").wait().exits(0).says("Agent token for "+w.relay.url, "Connected")
}

func TestAnotherAgentNeverGetsTheLog(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.revoke()
	w.before(bash("ls")).answers("deny")
	w.with("BELAY_TOKEN=" + w.server.NewAgent().Token).run("init").exits(0).says("could not be delivered")
	w.before(bash("pwd")).answers("")
	w.wantLog("allow pwd")
}
