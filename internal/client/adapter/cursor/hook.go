// Package cursor is the adapter for Cursor. It follows Cursor's documentation,
// and has never been run with the program itself.
package cursor

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/config"
	"belay/internal/guard"
)

// Program is Cursor's editor and its command-line agent.
type Program struct{}

// Traits implements adapter.Program.
func (Program) Traits() adapter.Traits {
	return adapter.Traits{
		Kind:            "cursor",
		Title:           "Cursor",
		Command:         "cursor-agent",
		Note:            "Belay's support for Cursor follows Cursor's documentation and has not been run with it. Check that a first command shows on the Commands page, and approve the belay MCP server when Cursor asks.",
		DefaultTimeout:  60 * time.Second,
		ProjectVariable: projectVariable,
	}
}

const projectVariable = "CURSOR_PROJECT_DIR"

var tools = adapter.Tools{
	{Names: "Shell", Kind: guard.Shell, Target: "command", Dir: "working_directory cwd"},
	{Names: "Write Delete", Kind: guard.Write, Target: "file_path path", Content: "content contents"},
	{Names: "StrReplace Edit", Kind: guard.Write, Target: "file_path path", Old: "old_string", New: "new_string", All: "replace_all"},
	{Names: "EditNotebook", Kind: guard.Write, Target: "target_notebook file_path", Old: "old_string", New: "new_string"},
	{Names: "ApplyPatch", Kind: guard.Write, Target: "patch @this", Patch: true},
	{Names: "Read", Kind: guard.Read, Target: "file_path path"},
	{Names: "Grep", Kind: guard.Read, Target: "file_path path target_directory", Search: true, Text: true},
	{Names: "Glob List", Kind: guard.Read, Target: "file_path path target_directory", Search: true},
	{Names: "WebFetch Fetch", Kind: guard.Fetch, Target: "url"},
}

// Parse implements adapter.Program. An MCP call fires a general event and one of
// its own. Only the latter names the server, so only the latter is judged.
func (Program) Parse(text string) (adapter.Event, error) {
	payload, err := adapter.ReadPayload(text)
	root, tool, input := payload.Get("workspace_roots.0").Str, payload.Get("tool_name").Str, payload.Get("tool_input")
	event := adapter.Event{
		Session: payload.Get("conversation_id").Str, CallID: payload.Get("tool_use_id").Str,
		Dir: cmp.Or(payload.Get("cwd").Str, root), Started: root,
	}
	name := payload.Get("hook_event_name").Str
	switch {
	case strings.HasSuffix(name, "MCPExecution"):
		if input.Type == gjson.String {
			input = gjson.Parse(input.Str)
		}
		event.CallID = tool + input.Raw
	case strings.HasPrefix(tool, "MCP:"):
		return event, err
	}

	switch server := serverOf(payload); name {
	case "sessionStart":
		event.Moment = adapter.SessionStart
	case "sessionEnd":
		event.Moment = adapter.SessionEnd
	case "preToolUse":
		event.Call, err = tools.Translate(tool, event.Dir, input)
		event.Moment, event.Dir = adapter.BeforeTool, cmp.Or(rootOf(payload, event.Call.Paths), event.Call.Dir)
	case "beforeMCPExecution":
		event.Moment, event.Own, event.Call = adapter.BeforeTool, server == adapter.ServerName, adapter.MCPCall(server, tool, event.Dir, input)
	case "postToolUse", "afterMCPExecution":
		event.Moment, event.Own, event.OwnReply = adapter.AfterTool, server == adapter.ServerName, payload.Get("result_json").Str
		event.Endings = []adapter.Ending{{CallID: event.CallID, Outcome: api.Succeeded}}
		if code := gjson.Get(payload.Get("tool_output").Str, "exitCode"); tool == "Shell" && code.Type == gjson.Number {
			event.Endings[0] = adapter.Exited(event.CallID, int(code.Int()))
		}
	case "postToolUseFailure":
		event.Moment, event.Endings = adapter.AfterTool, []adapter.Ending{{CallID: event.CallID, Outcome: api.Failed}}
	}
	return event, err
}

// rootOf returns which of a workspace's folders holds a call's first file, since
// the connected one need not be the first.
func rootOf(payload gjson.Result, paths []string) string {
	for _, root := range payload.Get("workspace_roots").Array() {
		if len(paths) > 0 && strings.HasPrefix(paths[0], root.Str+"/") {
			return root.Str
		}
	}
	return ""
}

func serverOf(payload gjson.Result) string {
	command := payload.Get("command").Str
	if strings.HasSuffix(command, strings.Join(adapter.MCPArguments("cursor"), " ")) {
		return adapter.ServerName
	}
	// A command line or an address may hold a key, so neither stands in for the name.
	return cmp.Or(payload.Get("mcp_server_name").Str, "unnamed")
}

// Reply implements adapter.Program.
func (Program) Reply(_ adapter.Event, answer adapter.Answer) (string, error) {
	if answer.Verdict == "" {
		return "", nil
	}
	return config.Marshal(struct {
		Permission guard.Verdict `json:"permission"`
		ForUser    string        `json:"user_message"`
		ForAgent   string        `json:"agent_message"`
	}{answer.Verdict, answer.Reason, answer.Reason}) + "\n", nil
}

// Probe implements adapter.Program.
func (Program) Probe(dir, command string) string {
	return fmt.Sprintf(`{"hook_event_name":"preToolUse","conversation_id":"doctor","workspace_roots":[%s],"tool_name":"Shell","tool_input":{"command":%s}}`,
		config.Marshal(dir), config.Marshal(command))
}
