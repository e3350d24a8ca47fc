// Package hooks is the form of hook that Claude Code introduced, and that Codex
// and Gemini CLI share: a command in a JSON file, with JSON in and out.
package hooks

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
)

// Read returns a hook's input, and its event as far as all programs agree.
func (r Registration) Read(text string) (adapter.Event, gjson.Result, error) {
	payload, err := adapter.ReadPayload(text)
	event := adapter.Event{Session: payload.Get("session_id").Str, Dir: payload.Get("cwd").Str, CallID: payload.Get("tool_use_id").Str}
	event.Transcript = payload.Get("transcript_path").Str
	name := payload.Get("hook_event_name").Str
	for _, hook := range r.Hooks {
		if hook.Event == name {
			event.Moment = hook.Moment
		}
	}
	return event, payload, err
}

// ReadCall adds the call to an event, for a program that names the tools of MCP
// servers mcp__server__tool.
func ReadCall(event *adapter.Event, payload gjson.Result, tools adapter.Tools) (err error) {
	name, input := payload.Get("tool_name").Str, payload.Get("tool_input")
	qualified, isMCP := strings.CutPrefix(name, "mcp__")
	server, tool, _ := strings.Cut(qualified, "__")
	// A server named like "belay__x" is not Belay's: none of its tools has two
	// underscores in a row, or starts with one.
	event.Own = isMCP && server == adapter.ServerName && !strings.Contains("_"+tool, "__")
	switch {
	case event.Moment != adapter.BeforeTool:
	case isMCP:
		event.Call = adapter.MCPCall(server, tool, event.Dir, input)
	default:
		event.Call, err = tools.Translate(name, event.Dir, input)
	}
	return err
}

// Reply writes an answer as Claude Code and Codex take it.
func Reply(event adapter.Event, answer adapter.Answer) (string, error) {
	type permission struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision"`
		Reason   string `json:"permissionDecisionReason"`
	}
	var reply struct {
		Permission permission `json:"hookSpecificOutput,omitzero"`
		Warning    string     `json:"systemMessage,omitempty"`
	}
	switch {
	case answer == adapter.Answer{}:
		return "", nil
	case answer.Verdict != "" && event.Moment != adapter.BeforeTool:
		return "", errors.New(answer.Reason)
	case answer.Verdict != "":
		reply.Permission = permission{"PreToolUse", string(answer.Verdict), answer.Reason}
	}
	reply.Warning = answer.Warning
	return config.Marshal(reply) + "\n", nil
}

// Probe returns the input that such a program gives a hook before a shell command.
func Probe(event, tool, dir, command string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":"doctor","cwd":%s,"tool_name":%q,"tool_input":{"command":%s}}`,
		event, config.Marshal(dir), tool, config.Marshal(command))
}
