// Package codex is the adapter for OpenAI's Codex.
package codex

import (
	"io"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/adapter/hooks"
	"belay/internal/guard"
)

// Program is Codex.
type Program struct{}

// Traits implements adapter.Program.
func (Program) Traits() adapter.Traits {
	return adapter.Traits{
		Kind:           "codex",
		Title:          "Codex",
		Command:        "codex",
		Tried:          "0.177.4",
		Note:           "Codex now refuses to give a command a terminal, in any repository, since no hook sees what is typed into one.",
		DefaultTimeout: 600 * time.Second,
		HookStaysPut:   true,
	}
}

var tools = adapter.Tools{
	{Names: "Bash", Kind: guard.Shell, Target: "command"},
	{Names: "apply_patch", Kind: guard.Write, Target: "command", Patch: true},
	{Names: "view_image", Kind: guard.Read, Target: "path"},
}

// Parse implements adapter.Program.
func (Program) Parse(text string) (adapter.Event, error) {
	event, payload, err := registration.Read(text)
	if err != nil {
		return event, err
	}
	// A patch that is sent through the shell comes twice: as a command, then as a patch.
	event.Turn, event.PartOf = payload.Get("turn_id").Str, payload.Get("parent_tool_use_id").Str
	err = hooks.ReadCall(&event, payload, tools)
	switch {
	case event.Moment == adapter.TurnEnd:
		event.Endings = completed(event.Transcript, longTail, "")
	case event.Moment != adapter.AfterTool:
	case payload.Get("tool_name").Str == "Bash":
		event.Endings = exitOf(event.Transcript, event.CallID)
	default: // another tool that fails has no such event
		event.OwnReply = payload.Get("tool_response").Raw
		event.Endings = []adapter.Ending{{CallID: event.CallID, Outcome: api.Succeeded}}
		if event.PartOf != "" {
			event.Endings = append(event.Endings, adapter.Exited(event.PartOf, 0))
		}
	}
	return event, err
}

// How much of a transcript's end is searched. A line holds a command's output.
const (
	shortTail = 32 << 10
	longTail  = 4 << 20
)

// exitOf finds how a command ended, which only the transcript tells.
func exitOf(transcript, callID string) []adapter.Ending {
	if endings := completed(transcript, shortTail, callID); len(endings) > 0 {
		return endings
	}
	return completed(transcript, longTail, callID)
}

// completed returns the endings near the end of a transcript: a call's, or all for "".
func completed(transcript string, tail int64, callID string) (endings []adapter.Ending) {
	for line := range strings.Lines(endOf(transcript, tail)) {
		if !strings.Contains(line, `"type":"item_completed"`) || line[0] != '{' {
			continue
		}
		item := gjson.Get(line, "payload.item")
		switch id, code := item.Get("id").Str, item.Get("exit_code"); {
		case id == "" || callID != "" && id != callID:
		case code.Type == gjson.Number:
			endings = append(endings, adapter.Exited(id, int(code.Int())))
		case item.Get("status").Str == "failed":
			endings = append(endings, adapter.Ending{CallID: id, Outcome: api.Failed})
		}
	}
	return endings
}

// endOf returns the last bytes of a regular file, or "".
func endOf(path string, size int64) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-size), size))
	return string(text)
}

// Reply implements adapter.Program.
func (Program) Reply(event adapter.Event, answer adapter.Answer) (string, error) {
	if answer.Verdict == guard.Allow { // Codex takes that word for a failure of the hook
		answer = adapter.Answer{Warning: answer.Warning}
	}
	return hooks.Reply(event, answer)
}

// Probe implements adapter.Program.
func (Program) Probe(dir, command string) string {
	return hooks.Probe("PreToolUse", "Bash", dir, command)
}
