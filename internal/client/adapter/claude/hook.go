// Package claude is the adapter for Claude Code.
package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
)

// Program is Claude Code.
type Program struct{}

// Traits implements adapter.Program.
func (Program) Traits() adapter.Traits {
	return adapter.Traits{
		Kind:            "claude-code",
		Title:           "Claude Code",
		CanAsk:          true,
		DefaultTimeout:  600 * time.Second,
		ProjectVariable: "CLAUDE_PROJECT_DIR",
		SessionVariable: "CLAUDE_CODE_SESSION_ID",
	}
}

// Parse implements adapter.Program.
func (Program) Parse(text string) (event adapter.Event, err error) {
	if !json.Valid([]byte(text)) {
		return event, errors.New("the input is not JSON")
	}
	payload := gjson.Parse(text)
	event = adapter.Event{Session: payload.Get("session_id").Str, Dir: payload.Get("cwd").Str}
	switch payload.Get("hook_event_name").Str {
	case "":
		return event, errors.New("the input has no hook_event_name")
	case "SessionStart":
		event.Moment = adapter.SessionStart
	case "SessionEnd":
		event.Moment = adapter.SessionEnd
	case "ConfigChange":
		event.Moment = adapter.SettingsChange
	case "PreToolUse":
		event.Moment, event.CallID, event.Own = adapter.BeforeTool, payload.Get("tool_use_id").Str, isOwn(payload)
		event.Call, err = translate(payload)
	case "PostToolUse":
		event.Moment, event.Endings = adapter.AfterTool, []adapter.Ending{success(payload)}
		if event.Own = isOwn(payload); event.Own {
			event.OwnReply = payload.Get("tool_response").Raw
		}
	case "PostToolUseFailure":
		event.Moment, event.Endings = adapter.AfterTool, []adapter.Ending{failure(payload)}
		if event.Own = isOwn(payload); event.Own {
			event.OwnReply = payload.Get("error").Str
		}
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
	text, err := json.Marshal(reply)
	if err != nil {
		return "", fmt.Errorf("write the answer: %w", err)
	}
	return string(text) + "\n", nil
}
