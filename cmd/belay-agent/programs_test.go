package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/internal/client/adapter"
	"belay/internal/client/files"
)

// ownSettings are what a person might have before init, for each program whose
// hook goes into their own settings.
var ownSettings = map[string]map[string]string{
	"codex": {
		".codex/hooks.json":  `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "audit"}]}]}}`,
		".codex/config.toml": "# mine\nmodel = \"large\"\n\n[features] # a few\nmemories = true\n",
	},
	"gemini":   {".gemini/settings.json": "{\n  // mine\n  \"ui\": {\"theme\": \"dark\"}\n}\n"},
	"opencode": {".config/opencode/plugins/mine.js": "export const Mine = async () => ({})\n"},
	"cursor":   {".cursor/hooks.json": `{"version": 1, "hooks": {"preToolUse": [{"command": "audit"}]}}`},
}

func (w *world) connectAs(kind string) *process {
	w.t.Helper()
	return w.with("BELAY_TOKEN="+w.server.AgentToken).run("init", "--url", w.relay.url, "--agent", kind).exits(0)
}

// settings returns the home directory, without the client's own state.
func (m machine) settings() map[string]string {
	all := m.snapshot(m.home)
	maps.DeleteFunc(all, func(name, text string) bool { return text == "" || strings.HasPrefix(name, ".belay/") })
	return all
}

func (m machine) wantSettings(want map[string]string) {
	m.t.Helper()
	if got := m.settings(); !maps.Equal(got, want) {
		m.t.Errorf("the files are\n%q\nwant\n%q", got, want)
	}
}

// judges gives a shell command to a program's hook, as that program would.
func (m machine) judges(kind, command string) *process {
	program, err := programOf(kind)
	m.must(err)
	return m.start(program.Probe(m.dir, command), client(), "hook", kind, adapter.IfConnected)
}

func TestEachProgramMergesOnceAndComesOutAgain(t *testing.T) {
	for kind, theirs := range ownSettings {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			for name, text := range theirs {
				w.must(files.Put(filepath.Join(w.home, name), text))
			}
			before := w.settings()
			w.connectAs(kind).says("~/.", "stays on this machine")
			connected := w.settings()
			w.connectAs(kind).says("No file needed changing")
			w.wantSettings(connected)
			w.run("status").exits(0)
			w.run("uninstall").exits(0)
			w.wantSettings(before)
		})
	}
}

func TestEachProgramHoldsAndLogsOnlyWhereItIsConnected(t *testing.T) {
	for kind := range ownSettings {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.judges(kind, "sudo ls").answers("")
			w.connectAs(kind)
			w.judges(kind, "ls").answers("")
			held := w.judges(kind, "sudo ls")
			w.decline(w.waiting(1), "not today")
			held.wait().exits(0).says("not today")
			eventually(t, "the log", func() bool { return strings.Join(w.log(), ", ") == "allow ls, ask sudo ls declined" })
		})
	}
}

func TestUninstallLeavesWhatOthersStillNeed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	before := w.settings()
	w.connectAs("codex")
	onlyCodex := w.settings()
	w.connectAs("cursor").says("has not been run with it")
	w.run("uninstall", "--agent", "cursor").exits(0)
	w.wantSettings(onlyCodex)

	other := *w
	other.dir = filepath.Join(w.home, "other")
	w.must(os.Mkdir(other.dir, 0o700))
	other.connectAs("codex").says("is no git repository")
	other.run("uninstall").exits(0)
	w.wantSettings(onlyCodex)
	w.run("uninstall").exits(0)
	w.wantSettings(before)
}

func TestACopyThatIsNotConnectedSaysSoAndIsLeftAlone(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	hook := func(event string, parts ...fields) *process {
		return m.start(m.payload(event, parts...), client(), "hook", "codex", adapter.IfConnected)
	}
	hook("SessionStart").answers("")
	hook("PreToolUse", tool("Bash", fields{})).answers("")
	m.put(".belay.json", `{"url": "https://belay.example.com"}`)
	hook("SessionStart").wait().exits(0).says("not guarded here")
}

func TestCursorIsNotAskedTwice(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.installed("PreToolUse", bash("sudo ls"), fields{"cursor_version": "3.9.0"}).answers("")
	w.wantLog()
}

func TestTheEndOfATurnEndsOnlyItsOwnHolds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.connectAs("codex")
	hook := func(event, turn string, call fields) *process {
		return w.start(w.payload(event, call, fields{"turn_id": turn}), client(), "hook", "codex", adapter.IfConnected)
	}
	main := hook("PreToolUse", "main", bash("sudo ls"))
	w.waiting(1)
	helper := hook("PreToolUse", "helper", bash("sudo id"))
	w.waiting(2)
	hook("Stop", "main", nil).answers("")
	main.answers("deny", "stopped waiting")
	w.allow(2)
	helper.answers("")
}

func TestInitMendsTheProgramThatIsConnected(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.connectAs("codex")
	w.must(os.Remove(filepath.Join(w.home, ".codex", "hooks.json")))
	w.run("status").exits(1).says("run belay-agent init")
	w.run("init").exits(0).says("Connected Codex")
	w.run("status").exits(0)
	w.connectAs("gemini")
	w.run("init").exits(1).says("choose one, as in --agent codex")
}

func TestUninstallLeavesWhatAProgramWithADamagedRecordNeeds(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.connectAs("codex")
	w.must(files.Put(files.List(w.state().Path("repositories"))[0], "{"))
	onlyCodex := w.settings()
	w.connectAs("cursor")
	w.run("uninstall", "--agent", "cursor").exits(0)
	w.wantSettings(onlyCodex)
}
