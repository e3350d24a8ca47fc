package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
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

func TestAProgramWithoutAPromptIsRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.start(m.payload("PreToolUse", bash(risky)), client(), "hook", "codex").answers("deny", "not connected")
}

func TestMistakesOnTheCommandLineSayWhatToDo(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run("help").exits(0).says("Commands:")
	m.run("help", "rewind").exits(0).says("--apply")
	m.run("version").exits(0).says("belay-agent ")
	m.run("stauts").exits(2).says(`did you mean "status"`, "See belay-agent --help")
	m.run("run", "--time-limit", "30").exits(2).says("with a unit, such as 30m", "See belay-agent run --help")
	m.run("check", "--profile", "lax", "ls").exits(2).says(`one of "strict","standard","full"`)
	m.run("exec").exits(1).says("give the command")
	m.run("show").exits(1).says("as in: belay-agent show 12")
	for typed, title := range map[string]string{"claude": "Claude Code", "Claude  code": "Claude Code", "gemini-cli": "Gemini CLI"} {
		m.run("run", "--agent", typed).exits(1).says(title + " is not connected")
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
	m.run("check", "--profile", "Strict", "--", "make").exits(3).says("Strict")
	m.run("check", "--", " ").exits(1).says("give the command")
	m.run("show", "7").exits(1).says("no change is held")
	m.run("show", "../7").exits(1).says("give the request's number")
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
