package claude_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
	"belay/internal/client/files"
	"belay/internal/client/repo"
)

func settingsFor(checkout repo.Repo, path string) config.File {
	return program.Files(checkout, adapter.Client{Path: path, Command: "belay-agent"})[0]
}

func edited(t *testing.T, edit config.Edit, text string) string {
	t.Helper()
	text, err := edit(text)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestSettingsMergeAndComeOutAgain(t *testing.T) {
	const theirs = `{
    "permissions": {"allow": ["Bash(ls:*)"], "deny": ["WebFetch"]},
    "hooks": {
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit"}]}
        ]
    }
}
`
	settings := settingsFor(repo.Repo{}, "/bin/belay-agent")
	merged := edited(t, settings.Add, theirs)
	if got := gjson.Get(merged, "[hooks.PreToolUse.#,permissions.allow]|@ugly").Raw; got != `[2,["Bash(ls:*)","mcp__belay"]]` {
		t.Errorf("got %s in %s", got, merged)
	}
	if again := edited(t, settings.Add, merged); again != merged {
		t.Errorf("a second run gave %s", again)
	}
	moved := edited(t, settingsFor(repo.Repo{}, "/opt/belay-agent").Add, merged)
	if strings.Contains(moved, "/bin/belay-agent") || gjson.Get(moved, "hooks.PreToolUse.#").Int() != 2 {
		t.Errorf("the program's old place stayed: %s", moved)
	}
	if restored := edited(t, settings.Remove, moved); restored != theirs {
		t.Errorf("got %s", restored)
	}
}

func TestAHandlerBesideBelaysStays(t *testing.T) {
	const shared = `{"hooks":{"PreToolUse":[{"hooks":[{"command":"b hook claude-code --connected"},{"command":"audit"}]}]}}`
	if got := edited(t, settingsFor(repo.Repo{}, "b").Remove, shared); got != `{"hooks":{"PreToolUse":[{"hooks":[{"command":"audit"}]}]}}` {
		t.Errorf("got %s", got)
	}
}

func TestTheInstalledCommandFailsClosed(t *testing.T) {
	for script, want := range map[string]int{"": 2, "exit 1": 2, "kill -9 $$": 2, `[ "$*" = "hook claude-code --connected" ]`: 0} {
		path := filepath.Join(t.TempDir(), "it's $a b")
		if script != "" {
			if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		handler := gjson.Get(edited(t, settingsFor(repo.Repo{}, path).Add, ""), "hooks.PreToolUse.0.hooks.0")
		shell := exec.Command("sh", "-c", handler.Get("command").Str)
		if output, _ := shell.CombinedOutput(); shell.ProcessState.ExitCode() != want {
			t.Errorf("with %q it exits %d: %s", script, shell.ProcessState.ExitCode(), output)
		}
		if handler.Get("onFailure").Str != "block" || handler.Get("timeout").Int() <= 900 {
			t.Errorf("a timeout would let the call run: %s", handler.Raw)
		}
	}
}

func TestUnguarded(t *testing.T) {
	home, checkout := t.TempDir(), repo.Find(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	settings := settingsFor(checkout, "/bin/belay-agent")
	for _, step := range []struct{ path, text, want string }{
		{settings.Path(), "{}", "lacks Belay's hook"},
		{settings.Path(), edited(t, settings.Add, ""), ""},
		{filepath.Join(home, ".claude/settings.json"), `{"disableAllHooks":true}`, "disableAllHooks in " + home},
		{filepath.Join(checkout.Root, ".claude/settings.json"), `{"disableAllHooks":false}`, ""},
		{settings.Path(), edited(t, settings.Add, "") + "}", "lacks Belay's hook"},
	} {
		if err := files.Put(step.path, step.text); err != nil {
			t.Fatal(err)
		}
		if err := adapter.Unguarded(program, checkout); (err == nil) != (step.want == "") || err != nil && !strings.Contains(err.Error(), step.want) {
			t.Errorf("after writing %s: got %v, want %q", step.path, err, step.want)
		}
	}
}

func TestInstructionsNeverHideAgentsMD(t *testing.T) {
	checkout := repo.Find(t.TempDir())
	section := edited(t, config.Instructions("", "").Add, "")
	for _, step := range []struct{ name, text, want string }{
		{"README.md", "# Shop", "CLAUDE.md"},
		{"AGENTS.md", section, "AGENTS.md"},
		{"CLAUDE.md", "# Shop", "CLAUDE.md AGENTS.md"},
		{"AGENTS.md", "# Shop", "CLAUDE.md"},
	} {
		if err := files.Put(filepath.Join(checkout.Root, step.name), step.text); err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, file := range program.Files(checkout, adapter.Client{})[2:] {
			names = append(names, file.Name)
		}
		if got := strings.Join(names, " "); got != step.want {
			t.Errorf("after writing %s: got %s, want %s", step.name, got, step.want)
		}
	}
}
