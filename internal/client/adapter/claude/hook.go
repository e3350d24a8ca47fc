// Package claude is the adapter for Claude Code.
package claude

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/adapter/hooks"
)

// Program is Claude Code.
type Program struct{}

// Traits implements adapter.Program.
func (Program) Traits() adapter.Traits {
	return adapter.Traits{
		Kind:            "claude-code",
		Title:           "Claude Code",
		Command:         "claude",
		Tried:           "2.1.358",
		OnWindows:       true,
		CanAsk:          true,
		DefaultTimeout:  600 * time.Second,
		ProjectVariable: "CLAUDE_PROJECT_DIR",
		SessionVariable: "CLAUDE_CODE_SESSION_ID",
	}
}

// Parse implements adapter.Program.
func (Program) Parse(text string) (adapter.Event, error) {
	event, payload, err := registration.Read(text)
	if err != nil || payload.Get("cursor_version").Exists() { // Cursor runs these hooks beside its own
		return adapter.Event{}, err
	}
	event.Turn = payload.Get("agent_id").Str
	err = hooks.ReadCall(&event, payload, tools)
	switch payload.Get("hook_event_name").Str {
	case "PreToolUse":
		event.Call.Unsandboxed = payload.Get("tool_input.dangerouslyDisableSandbox").Bool()
	case "PostToolUse":
		event.Endings, event.OwnReply = []adapter.Ending{success(payload)}, payload.Get("tool_response").Raw
	case "PostToolUseFailure":
		event.Endings, event.OwnReply = []adapter.Ending{failure(payload)}, payload.Get("error").Str
	case "UserPromptSubmit":
		if event.Endings = backgroundEndings(payload.Get("prompt").Str); len(event.Endings) > 0 {
			event.Moment = adapter.AfterTool
		}
	}
	return event, err
}

// success reads PostToolUse, which does not prove exit code 0: it also follows
// a command that is still running, and a grep that found nothing.
func success(payload gjson.Result) adapter.Ending {
	ending := adapter.Ending{CallID: payload.Get("tool_use_id").Str, Outcome: api.Succeeded}
	tool, response := payload.Get("tool_name").Str, payload.Get("tool_response")
	switch {
	case tool == "Monitor":
		ending.Outcome = api.Background
	case tool != "Bash" && tool != "PowerShell":
	case response.Get("backgroundTaskId").Str != "":
		ending.Outcome = api.Background
	case response.Get("interrupted").Bool():
		ending.Outcome = api.Failed
	case !response.Get("exitMeaning").Exists() && !response.Get("returnCodeInterpretation").Exists():
		ending.ExitCode = new(0)
	}
	return ending
}

func failure(payload gjson.Result) adapter.Ending {
	ending := adapter.Ending{CallID: payload.Get("tool_use_id").Str, Outcome: api.Failed}
	if code, found := strings.CutPrefix(payload.Get("error").Str, "Exit code "); found {
		ending.ExitCode = leadingNumber(code)
	}
	return ending
}

// backgroundEndings reads the notices by which the model learns that a
// background command has ended.
func backgroundEndings(prompt string) []adapter.Ending {
	const opening = "<task-notification>"
	if !strings.HasPrefix(prompt, opening) {
		return nil
	}
	var endings []adapter.Ending
	for notice := range strings.SplitSeq(prompt, opening) {
		ending := adapter.Ending{CallID: element(notice, "tool-use-id"), Outcome: api.Failed}
		switch element(notice, "status") {
		case "completed":
			ending.Outcome = api.Succeeded
		case "failed", "killed", "stopped":
		default:
			continue
		}
		// The summary quotes the command first, which may hold the same words.
		summary := element(notice, "summary")
		if _, code, found := strings.Cut(summary[strings.LastIndexByte(summary, '"')+1:], "exit code "); found {
			ending.ExitCode = leadingNumber(code)
		}
		endings = append(endings, ending)
	}
	return endings
}

func element(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	text, _, _ = strings.Cut(text, "</"+name+">")
	return text
}

func leadingNumber(text string) *int {
	digits := text[:len(text)-len(strings.TrimLeft(text, "-0123456789"))]
	if number, err := strconv.Atoi(digits); err == nil {
		return &number
	}
	return nil
}

// Reply implements adapter.Program.
func (Program) Reply(event adapter.Event, answer adapter.Answer) (string, error) {
	return hooks.Reply(event, answer)
}

// Probe implements adapter.Program.
func (Program) Probe(dir, command string) string {
	return hooks.Probe("PreToolUse", "Bash", dir, command)
}
