// Package opencode is the adapter for OpenCode, which has no command hooks: a
// plugin passes its events on.
package opencode

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/config"
	"belay/internal/guard"
)

// Program is OpenCode.
type Program struct{}

// Traits implements adapter.Program.
func (Program) Traits() adapter.Traits {
	return adapter.Traits{
		Kind:           "opencode",
		Title:          "OpenCode",
		Command:        "opencode",
		Tried:          "1.19.5",
		DefaultTimeout: adapter.HookTimeout, // it has no limit
	}
}

var tools = adapter.Tools{
	{Names: "bash", Kind: guard.Shell, Target: "command", Dir: "workdir"},
	{Names: "write", Kind: guard.Write, Target: "filePath", Content: "content"},
	{Names: "edit", Kind: guard.Write, Target: "filePath", Old: "oldString", New: "newString", All: "replaceAll"},
	{Names: "multiedit", Kind: guard.Write, Target: "filePath", List: "edits", Old: "oldString", New: "newString", All: "replaceAll"},
	{Names: "apply_patch patch", Kind: guard.Write, Target: "patchText", Patch: true},
	{Names: "read", Kind: guard.Read, Target: "filePath"},
	{Names: "grep", Kind: guard.Read, Target: "path filePath", Search: true, Text: true},
	{Names: "glob list lsp", Kind: guard.Read, Target: "path filePath", Search: true},
	{Names: "webfetch", Kind: guard.Fetch, Target: "url"},
	{Names: "task", Kind: guard.Other}, // its "command" is not for a shell
}

// Parse implements adapter.Program.
func (Program) Parse(text string) (adapter.Event, error) {
	payload, err := adapter.ReadPayload(text)
	dir, input, output := payload.Get("directory").Str, payload.Get("input"), payload.Get("output")
	if part := payload.Get("event.properties.part"); part.Exists() {
		input = part
	}
	name := input.Get("tool").Str
	server, tool := serverOf(name, payload.Get("servers").Array())
	event := adapter.Event{
		Session: payload.Get("session").Str, Turn: payload.Get("turn").Str, Dir: dir, Started: dir,
		CallID: input.Get("callID").Str, Own: server == adapter.ServerName,
	}
	switch payload.Get("hook_event_name").Str {
	case "start":
		event.Moment = adapter.SessionStart
	case "end":
		event.Moment = adapter.SessionEnd
	case "prompt":
		event.Moment = adapter.Activity
	case "reply":
		event.Moment, event.Record = adapter.Activity, recordOf(payload.Get("info"))
	case "session.idle":
		event.Moment = adapter.TurnEnd
	case "tool.execute.before":
		event.Moment, event.Call = adapter.BeforeTool, adapter.MCPCall(server, tool, dir, output.Get("args"))
		if server == "" {
			event.Call, err = tools.Translate(name, dir, output.Get("args"))
			event.Dir = event.Call.Dir
		}
	case "tool.execute.after":
		event.Moment, event.OwnReply = adapter.AfterTool, output.Raw
		event.Endings = []adapter.Ending{ending(event.CallID, name, output.Get("metadata.exit"))}
	case "message.part.updated": // the plugin passes on only those of a call that failed
		event.Moment, event.OwnReply = adapter.AfterTool, input.Get("state.error").Str
		event.Endings = []adapter.Ending{{CallID: event.CallID, Outcome: api.Failed}}
	}
	return event, err
}

// serverOf splits a name of the form server_tool. The longest server that fits
// is taken, so that one named like "belay_x" does not pass for Belay's.
func serverOf(name string, servers []gjson.Result) (server, tool string) {
	spell := func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return '_'
	}
	for _, candidate := range servers {
		if rest, fits := strings.CutPrefix(name, strings.Map(spell, candidate.Str)+"_"); fits && len(candidate.Str) > len(server) {
			server, tool = candidate.Str, rest
		}
	}
	if tools.Has(name) {
		return "", ""
	}
	return server, tool
}

func ending(callID, tool string, exit gjson.Result) adapter.Ending {
	switch {
	case exit.Type == gjson.Number:
		return adapter.Exited(callID, int(exit.Int()))
	case tool == "bash": // it timed out, or was stopped
		return adapter.Ending{CallID: callID, Outcome: api.Failed}
	}
	return adapter.Ending{CallID: callID, Outcome: api.Succeeded}
}

// Reply implements adapter.Program. The plugin refuses a call for any output.
func (Program) Reply(event adapter.Event, answer adapter.Answer) (string, error) {
	switch {
	case event.Moment != adapter.BeforeTool:
		return answer.Warning, nil
	case answer.Verdict == "" || answer.Verdict == guard.Allow:
		return "", nil
	}
	return cmp.Or(answer.Reason, adapter.Unchecked), nil
}

// Probe implements adapter.Program.
func (Program) Probe(dir, command string) string {
	return fmt.Sprintf(`{"hook_event_name":"tool.execute.before","session":"doctor","directory":%s,"input":{"tool":"bash"},"output":{"args":{"command":%s}}}`,
		config.Marshal(dir), config.Marshal(command))
}
