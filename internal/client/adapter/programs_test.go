package adapter_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/adapter/codex"
	"belay/internal/client/adapter/cursor"
	"belay/internal/client/adapter/gemini"
	"belay/internal/client/adapter/opencode"
	"belay/internal/client/config"
	"belay/internal/client/files"
	"belay/internal/guard"
)

var programs = []adapter.Program{codex.Program{}, gemini.Program{}, opencode.Program{}, cursor.Program{}}

// recorded returns, by name, what a real program sent to a hook or a plugin.
func recorded(t testing.TB, kind string) map[string]string {
	data, err := os.ReadFile(filepath.Join("testdata", kind+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	payloads := map[string]string{}
	for line := range strings.Lines(string(data)) {
		payloads[gjson.Get(line, "name").Str] = gjson.Get(line, "payload").Raw
	}
	return payloads
}

// summary says in a line what an event means, with the project's folder as ~.
func summary(event adapter.Event, err error) string {
	c := event.Call
	words := []string{string(c.Kind), c.Dir, c.Command, strings.Join(c.Paths, " "), c.URL, strings.Join(c.MoreURLs, " ")}
	switch {
	case err != nil:
		return "error: " + err.Error()
	case event.Own && event.Moment == adapter.AfterTool:
		return fmt.Sprint("own reply ", strings.Contains(event.OwnReply, "claimed") || strings.Contains(event.OwnReply, "taken"))
	case event.Own:
		return "own"
	case event.Moment == adapter.Ignored:
		return "ignored"
	case c.Kind == guard.MCP:
		words = append(words, c.Tool)
	}
	for _, ending := range event.Endings {
		if words = append(words, string(ending.Outcome)); ending.ExitCode != nil {
			words = append(words, fmt.Sprint(*ending.ExitCode))
		}
	}
	return strings.ReplaceAll(strings.Join(strings.Fields(strings.Join(words, " ")), " "), "/home/dev/shop", "~")
}

func wantSummaries(t *testing.T, program adapter.Program, wanted map[string]string) {
	t.Helper()
	for payload, want := range wanted {
		if got := summary(program.Parse(payload)); got != want {
			t.Errorf("got %q, want %q, for %s", got, want, payload)
		}
	}
}

func TestCodex(t *testing.T) {
	sent := recorded(t, "codex")
	transcript := filepath.Join(t.TempDir(), "rollout.jsonl")
	long := strings.Replace(sent["transcript-item_completed-exit3"], `"aggregated_output":"`, `"aggregated_output":"`+strings.Repeat("x", 1<<20), 1)
	if err := files.Put(transcript, long+"\n{}\n"); err != nil {
		t.Fatal(err)
	}
	withTranscript := func(name string) string {
		return strings.Replace(sent[name], gjson.Get(sent[name], "transcript_path").Raw, config.Marshal(transcript), 1)
	}
	wantSummaries(t, codex.Program{}, map[string]string{
		sent["PreToolUse-Bash-subdir"]:              "shell ~/sub pwd",
		sent["PreToolUse-apply_patch-move"]:         "write ~ a.txt b.txt",
		sent["PreToolUse-collaborationspawn_agent"]: "other ~",
		sent["PreToolUse-mcp__belay__claim_task"]:   "own",
		sent["PostToolUse-mcp__belay__claim_task"]:  "own reply true",
		sent["PostToolUse-apply_patch-via-shell"]:   "succeeded succeeded 0",
		withTranscript("PostToolUse-Bash-exit3"):    "failed 3",
		withTranscript("Stop"):                      "failed 3",
		withTranscript("PostToolUse-Bash"):          "", // never another command's code
		sent["PostToolUse-Bash-exit3"]:              "",
		sent["UserPromptSubmit"]:                    "ignored",
	})
}

func TestGemini(t *testing.T) {
	sent := recorded(t, "gemini")
	before := func(rest string) string {
		return `{"hook_event_name":"BeforeTool","cwd":"/home/dev/shop",` + rest + `}`
	}
	printed := func(text string) string {
		return `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_response":{"llmContent":` + config.Marshal(text) + `}}`
	}
	wantSummaries(t, gemini.Program{}, map[string]string{
		sent["BeforeTool-run_shell_command-subdir"]:  "shell ~/sub pwd",
		sent["BeforeTool-replace"]:                   "write ~ a.txt",
		sent["BeforeTool-write_file"]:                "write ~ a.txt",
		sent["BeforeTool-read_file"]:                 "read ~ a.txt",
		sent["BeforeTool-mcp_belay_claim_task"]:      "own",
		sent["AfterTool-mcp_belay_claim_task-error"]: "own reply true",
		sent["AfterTool-run_shell_command"]:          "succeeded 0",
		sent["AfterTool-run_shell_command-exit3"]:    "failed 3",
		sent["AfterTool-read_file-error"]:            "failed",
		sent["AfterTool-replace"]:                    "succeeded",

		printed("Output: \nExit Code: 9\nmore\nProcess Group PGID: 5"):                "succeeded 0",
		printed("Output: \n7\nProcess Group PGID: 5"):                                 "succeeded 0",
		printed("Output: x\nExit Code: 2\nBackground PIDs: 6\nProcess Group PGID: 5"): "failed 2",
		printed("Output: x\nSignal: 9\nProcess Group PGID: 5"):                        "failed",
		printed("Command moved to background (PID: 5). Output hidden."):               "background",

		before(`"tool_name":"write_file","tool_input":{"file_path":"@/%2Egemini/a"}`):                                "write ~ @/%2Egemini/a .gemini/a",
		before(`"tool_name":"read_many_files","tool_input":{"include":["a","/b"]}`):                                  "read ~ a /b",
		before(`"tool_name":"web_fetch","tool_input":{"prompt":"Compare https://a.example, and http://b.example."}`): "fetch ~ https://a.example http://b.example",
		before(`"tool_name":"mcp_belay_x_drop","mcp_context":{"server_name":"belay_x","tool_name":"drop"}`):          "mcp ~ belay_x/drop",
		before(`"tool_name":"run_shell_command","tool_input":{}`):                                                    "error: the run_shell_command call has no command",
	})
	started, _ := gemini.Program{}.Parse(sent["BeforeTool-run_shell_command-exit3"])
	ended, _ := gemini.Program{}.Parse(sent["AfterTool-run_shell_command-exit3"])
	if other, _ := (gemini.Program{}).Parse(sent["BeforeTool-run_shell_command"]); started.CallID != ended.Endings[0].CallID || started.CallID == other.CallID {
		t.Errorf("%q does not pair with just its own ending", started.CallID)
	}
}

func TestOpenCode(t *testing.T) {
	sent := recorded(t, "opencode")
	call := func(tool string) string {
		return `{"hook_event_name":"tool.execute.before","directory":"/home/dev/shop","servers":["belay","belay_x","my db","apply"],` +
			`"input":{"tool":"` + tool + `"},"output":{"args":{"patchText":"*** Delete File: a"}}}`
	}
	wantSummaries(t, opencode.Program{}, map[string]string{
		sent["tool.execute.before-bash-subdir"]:      "shell ~/sub pwd",
		sent["tool.execute.before-edit"]:             "write ~ ~/a.txt",
		sent["tool.execute.before-read"]:             "read ~ ~/a.txt",
		sent["tool.execute.before-webfetch"]:         "fetch ~ http://127.0.0.1:8900/page",
		sent["tool.execute.before-task"]:             "other ~",
		sent["tool.execute.before-belay_claim_task"]: "own",
		sent["tool.execute.after-belay_claim_task"]:  "own reply true",
		sent["tool.execute.after-bash-exit3"]:        "failed 3",
		sent["tool.execute.after-apply_patch"]:       "succeeded",

		sent["event-message.part.updated-read-error"]:             "failed",
		sent["event-message.part.updated-belay_claim_task-error"]: "own reply true",

		call("belay_x_drop"): "mcp ~ belay_x/drop",
		call("my_db_query"):  "mcp ~ my db/query",
		call("apply_patch"):  "write ~ a",
	})
}

// Cursor's payloads are written from its documentation, not recorded.
func TestCursor(t *testing.T) {
	event := func(name, tool, rest string) string {
		return fmt.Sprintf(`{"hook_event_name":%q,"tool_name":%q,"cwd":"","workspace_roots":["/home/dev/shop","/srv"],%s}`, name, tool, rest)
	}
	wantSummaries(t, cursor.Program{}, map[string]string{
		event("preToolUse", "Shell", `"tool_input":{"command":"ls"}`):                            "shell ~ ls",
		event("preToolUse", "Shell", `"tool_input":{"command":"ls","working_directory":"/srv"}`): "shell /srv ls",
		event("preToolUse", "Delete", `"tool_input":{"file_path":"a"}`):                          "write ~ a",
		event("preToolUse", "ApplyPatch", `"tool_input":"*** Add File: a\n+one"`):                "write ~ a",
		event("preToolUse", "MCP:query", `"tool_input":{"command":"ls"}`):                        "ignored",
		event("beforeMCPExecution", "query", `"tool_input":"{}","mcp_server_name":"db"`):         "mcp ~ db/query",
		event("beforeMCPExecution", "report", `"command":"b mcp --agent cursor --if-connected"`): "own",
		event("afterMCPExecution", "report", `"mcp_server_name":"belay","result_json":"taken"`):  "own reply true",
		event("postToolUse", "Shell", `"tool_output":"{\"exitCode\":3}"`):                        "failed 3",
		event("postToolUseFailure", "Write", `"failure_type":"error"`):                           "failed",
	})
	if got, _ := (cursor.Program{}).Parse(event("preToolUse", "Write", `"tool_input":{"file_path":"/srv/a"}`)); got.Dir != "/srv" {
		t.Errorf("a write in the second folder is looked up in %s", got.Dir)
	}
}

func TestReplies(t *testing.T) {
	for i, want := range []struct{ allowed, refused string }{
		{"", `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"why"}}`},
		{`{"decision":"allow","reason":"why"}`, `{"decision":"deny","reason":"why"}`},
		{"", "why"},
		{`{"permission":"allow","user_message":"why","agent_message":"why"}`, `{"permission":"deny","user_message":"why","agent_message":"why"}`},
	} {
		for answer, want := range map[adapter.Answer]string{
			{}: "", {Verdict: guard.Allow, Reason: "why"}: want.allowed, {Verdict: guard.Deny, Reason: "why"}: want.refused,
		} {
			if got, err := programs[i].Reply(adapter.Event{Moment: adapter.BeforeTool}, answer); strings.TrimSpace(got) != want || err != nil {
				t.Errorf("%s says %q (%v), want %q", programs[i].Traits().Title, got, err, want)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, kind := range []string{"codex", "gemini", "opencode"} {
		for _, payload := range recorded(f, kind) {
			f.Add(strings.ReplaceAll(payload, "transcript_path", "unread")) // or it would open any file
		}
	}
	f.Fuzz(func(t *testing.T, payload string) {
		for _, program := range programs {
			if event, err := program.Parse(payload); err == nil && event.Moment == adapter.BeforeTool && event.Call.Kind == "" {
				t.Errorf("a call of no kind: %+v", event)
			}
		}
	})
}
