package claude_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/adapter/claude"
	"belay/internal/client/call"
	"belay/internal/guard"
)

var program claude.Program

// recorded returns, by name, payloads that Claude Code 2.1.358 sent to a hook.
func recorded(t testing.TB) map[string]string {
	data, err := os.ReadFile("testdata/recorded.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	payloads := map[string]string{}
	for line := range strings.Lines(string(data)) {
		payloads[gjson.Get(line, "name").Str] = gjson.Get(line, "payload").Raw
	}
	return payloads
}

func parse(t *testing.T, payload string) adapter.Event {
	t.Helper()
	event, err := program.Parse(payload)
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func before(tool, input string) string {
	return `{"hook_event_name":"PreToolUse","cwd":"/home/dev/shop","tool_name":"` + tool + `","tool_input":` + input + `}`
}

func TestCalls(t *testing.T) {
	const shop, file = "/home/dev/shop", "/home/dev/shop/a.txt"
	payloads := recorded(t)
	for _, test := range []struct {
		payload string
		want    guard.Call
		edits   []call.Edit
	}{
		{payloads["PreToolUse-Bash"], guard.Call{Kind: guard.Shell, Tool: "Bash", Dir: shop, Command: "echo hi"}, nil},
		{payloads["PreToolUse-Bash-subdir"], guard.Call{Kind: guard.Shell, Tool: "Bash", Dir: shop + "/sub", Command: "pwd"}, nil},
		{payloads["PreToolUse-Monitor"], guard.Call{Kind: guard.Shell, Tool: "Monitor", Dir: shop, Command: "touch mon"}, nil},
		{payloads["PreToolUse-Write"], guard.Call{Kind: guard.Write, Tool: "Write", Dir: shop, Paths: []string{file}}, []call.Edit{{Path: file, New: "one\n", Whole: true}}},
		{payloads["PreToolUse-Edit"], guard.Call{Kind: guard.Write, Tool: "Edit", Dir: shop, Paths: []string{file}}, []call.Edit{{Path: file, Old: "one", New: "two"}}},
		{payloads["PreToolUse-Read"], guard.Call{Kind: guard.Read, Tool: "Read", Dir: shop, Paths: []string{file}}, nil},
		{payloads["PreToolUse-WebFetch"], guard.Call{Kind: guard.Fetch, Tool: "WebFetch", Dir: shop, URL: "http://127.0.0.1:8900/page"}, nil},
		{payloads["PreToolUse-Agent"], guard.Call{Kind: guard.Other, Tool: "Agent", Dir: shop}, nil},
		{before("PowerShell", `{"command":"dir"}`), guard.Call{Kind: guard.ForeignShell, Tool: "PowerShell", Dir: shop, Command: "dir"}, nil},
		{before("NewTool", `{"command":"ls"}`), guard.Call{Kind: guard.Shell, Tool: "NewTool", Dir: shop, Command: "ls"}, nil},
		{before("Grep", `{"pattern":"x"}`), guard.Call{Kind: guard.Read, Tool: "Grep", Dir: shop, Paths: []string{shop}, SearchesText: true}, nil},
		{before("Grep", `{"pattern":"x","path":"/etc"}`), guard.Call{Kind: guard.Read, Tool: "Grep", Dir: shop, Paths: []string{"/etc"}, SearchesText: true}, nil},
		{before("mcp__db__run", `{"command":"ls"}`), guard.Call{Kind: guard.MCP, Tool: "db/run", Dir: shop}, nil},
		{before("NotebookEdit", `{"notebook_path":"n","new_source":"x"}`), guard.Call{Kind: guard.Write, Tool: "NotebookEdit", Dir: shop, Paths: []string{"n"}}, []call.Edit{{Path: "n", New: "x"}}},
		{
			before("MultiEdit", `{"file_path":"f","edits":[{"old_string":"a","new_string":"b","replace_all":true},{"old_string":"c"}]}`),
			guard.Call{Kind: guard.Write, Tool: "MultiEdit", Dir: shop, Paths: []string{"f"}},
			[]call.Edit{{Path: "f", Old: "a", New: "b", All: true}, {Path: "f", Old: "c"}},
		},
	} {
		got := parse(t, test.payload)
		if got.Moment != adapter.BeforeTool || got.Own || !reflect.DeepEqual(got.Call.Call, test.want) || !reflect.DeepEqual(got.Call.Edits, test.edits) {
			t.Errorf("got %+v, want %+v with %+v", got, test.want, test.edits)
		}
	}
	if !parse(t, before("Bash", `{"command":"ls","dangerouslyDisableSandbox":true}`)).Call.Unsandboxed {
		t.Error("leaving the sandbox went unnoticed")
	}
}

func TestOnlyBelaysToolsAreItsOwn(t *testing.T) {
	for tool, want := range map[string]bool{
		"mcp__belay__next_task": true, "mcp__belay__x__drop": false, "mcp__belay___drop": false, "mcp__belayer__report": false, "belay__report": false,
	} {
		if got := parse(t, before(tool, "{}")).Own; got != want {
			t.Errorf("%s: own is %v", tool, got)
		}
	}
	payloads := recorded(t)
	for name, want := range map[string]string{"PostToolUse-mcp__belay__claim_task": "claimed", "PostToolUseFailure-mcp__belay__claim_task-error": "taken"} {
		if got := parse(t, payloads[name]); !got.Own || !strings.Contains(got.OwnReply, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestEndings(t *testing.T) {
	payloads := recorded(t)
	payloads["two notices"] = `{"hook_event_name":"UserPromptSubmit","prompt":"<task-notification><tool-use-id>a</tool-use-id><status>running</status></task-notification>` +
		`<task-notification><tool-use-id>b</tool-use-id><status>completed</status><summary>Background command \"echo exit code 9\" completed (exit code 0)</summary></task-notification>"}`
	for name, want := range map[string]adapter.Ending{
		"PostToolUse-Bash":                 {CallID: "toolu_1_0", Outcome: api.Succeeded, ExitCode: new(0)},
		"PostToolUse-Bash-grep-exit1":      {CallID: "toolu_3_0", Outcome: api.Succeeded},
		"PostToolUse-Bash-background":      {CallID: "toolu_8_0", Outcome: api.Background},
		"PostToolUse-Bash-timeout":         {CallID: "toolu_9_0", Outcome: api.Background},
		"PostToolUse-Monitor":              {CallID: "toolu_2_0", Outcome: api.Background},
		"PostToolUse-Edit":                 {CallID: "toolu_12_0", Outcome: api.Succeeded},
		"PostToolUseFailure-Bash-exit3":    {CallID: "toolu_2_0", Outcome: api.Failed, ExitCode: new(3)},
		"UserPromptSubmit-background-exit": {CallID: "toolu_8_0", Outcome: api.Failed, ExitCode: new(4)},
		"two notices":                      {CallID: "b", Outcome: api.Succeeded, ExitCode: new(0)},
	} {
		if got := parse(t, payloads[name]); got.Moment != adapter.AfterTool || !reflect.DeepEqual(got.Endings, []adapter.Ending{want}) {
			t.Errorf("%s: got %+v, want %+v", name, got.Endings, want)
		}
	}
}

func TestMoments(t *testing.T) {
	payloads := recorded(t)
	for name, want := range map[string]adapter.Moment{
		"SessionStart": adapter.SessionStart, "SessionEnd": adapter.SessionEnd, "ConfigChange": adapter.SettingsChange,
		"Stop": adapter.TurnEnd, "UserPromptSubmit": adapter.Activity,
	} {
		if got := parse(t, payloads[name]); got.Moment != want || got.Session == "" || got.Dir != "/home/dev/shop" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestMalformedInputIsAnError(t *testing.T) {
	for _, payload := range []string{
		"", "[]", "{}", before("Bash", `{"command":"ls"}`)[:60], before("", "{}"),
		before("Bash", "{}"), before("Bash", `{"command":["ls"]}`), before("Write", `{"content":""}`), before("WebFetch", "null"),
	} {
		if _, err := program.Parse(payload); err == nil {
			t.Errorf("no error for %q", payload)
		}
	}
}

func TestReply(t *testing.T) {
	event := adapter.Event{Moment: adapter.BeforeTool}
	for answer, want := range map[adapter.Answer]string{
		{}:                                    "",
		{Warning: "w"}:                        `{"systemMessage":"w"}` + "\n",
		{Verdict: guard.Deny, Reason: `"no"`}: `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"\"no\""}}` + "\n",
	} {
		if got, err := program.Reply(event, answer); got != want || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
	if _, err := program.Reply(adapter.Event{Moment: adapter.SettingsChange}, adapter.Answer{Verdict: guard.Deny, Reason: "no"}); err == nil {
		t.Error("a settings change is blocked only by exit code 2")
	}
}

func FuzzParse(f *testing.F) {
	for _, payload := range recorded(f) {
		f.Add(payload)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		if event, err := program.Parse(payload); err == nil && event.Moment == adapter.BeforeTool && event.Call.Kind == "" {
			t.Errorf("a call of no kind: %+v", event)
		}
	})
}
