package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"belay/internal/client/adapter"
	"belay/internal/client/adapter/claude"
	"belay/internal/client/gate"
	"belay/internal/guard"
)

// These are judged, never run.
const (
	risky     = "git push --force origin topic"
	forbidden = "rm -rf /"
)

func TestARepositoryThatWasNeverConnected(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.put(".belay.json", `{"url":"https://belay.example.com","project":"SHOP"}`)

	m.before(bash("go test ./...")).answers("")
	m.before(bash(risky)).answers("ask", "risky command")
	m.in("web").before(bash(forbidden)).answers("deny", "nobody can approve", "Do not look for another way")
	m.before(tool("Write", fields{"file_path": m.path(".claude/settings.json"), "content": "{}"})).answers("ask", "protected path")
	m.before(tool("mcp__belay__next_task", fields{})).answers("")
	m.hook("PreToolUse", bash("ls"), fields{"cwd": "web"}).answers("deny", "absolute directory")
	for _, event := range []string{"SessionStart", "PostToolUse", "Stop", "ConfigChange", "SessionEnd", "AnEventOfTomorrow"} {
		m.hook(event, bash("ls")).answers("")
	}
	m.run("status").exits(1).says("not connected", "belay.example.com", "belay-agent init")
	m.run("uninstall", "--agent", "vim").exits(1).says("not an agent program")
	if _, err := os.Stat(string(m.state())); err == nil {
		t.Error("the hook left state behind")
	}
}

// promptless stands for an agent program whose hook cannot ask.
type promptless struct{ claude.Program }

func (promptless) Traits() adapter.Traits { return adapter.Traits{Kind: "promptless"} }

func TestAProgramWithoutAPromptIsRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	event, err := claude.Program{}.Parse(m.payload("PreToolUse", bash(risky)))
	m.must(err)
	answer := gate.Gate{Home: m.state(), Program: promptless{}}.Handle(t.Context(), event)
	if answer.Verdict != guard.Deny || !strings.Contains(answer.Reason, "not connected") {
		t.Errorf("got %+v", answer)
	}
}

func TestTheHookFailsClosed(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	good := m.payload("PreToolUse", bash("ls"))
	for input, want := range map[string]string{
		"":                 "not JSON",
		good[:len(good)-1]: "not JSON",
		m.payload("PreToolUse", tool("Bash", nil)):  "has no command",
		good + strings.Repeat(" ", maxPayloadBytes): "over 64 MiB",
	} {
		m.start(input, client(), "hook", "claude-code").wait().exits(2).says(want)
	}
	m.start(good, client(), "hook", "emacs").wait().exits(2).says("not an agent program")
	m.start(good, client(), "hook", "claude-code", "--typo").wait().exits(2).says("--typo")
	m.start(good, client(), "hook").wait().exits(2)
	m.with("HOME=").before(bash("ls")).wait().exits(2).says("home directory")
	m.start(good, client(), "hook", "claude-code", "--connected").answers("deny", "not connected", "belay-agent init")
}

func TestCheck(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run("check", "--", "ls", "-l").exits(0).says("Allowed under the Standard profile")
	m.run("check", "git", "push", "--force").exits(3).says("Needs approval", "Risky command")
	m.run("check", "--", "ls && "+forbidden).exits(4).says("Forbidden", "Stop pattern")
	m.run("check", "--", "echo", "never; "+forbidden).exits(0)
	m.run("check", "--profile", "strict", "--", "make").exits(3).says("Strict")
	m.run("check", "--", " ").exits(1).says("give the command")
	m.run("show", "7").exits(1).says("no change is held")
	m.run("show", "../7").exits(1).says("not a request's number")
}

func TestTheServersLibrariesStayOut(t *testing.T) {
	t.Parallel()
	linked, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, library := range []string{"sqlite", "fiber", "templ\n", "belay/db"} {
		if strings.Contains(string(linked), library) {
			t.Errorf("%s is linked, and would start with every hook", library)
		}
	}
}
