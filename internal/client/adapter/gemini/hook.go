// Package gemini is the adapter for Google's Gemini CLI.
package gemini

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/adapter/hooks"
	"belay/internal/client/config"
	"belay/internal/guard"
)

// Program is Gemini CLI.
type Program struct{}

// Traits implements adapter.Program.
func (Program) Traits() adapter.Traits {
	return adapter.Traits{
		Kind:           "gemini",
		Title:          "Gemini CLI",
		Command:        "gemini",
		Tried:          "0.72.0",
		Note:           "Gemini CLI runs hooks only in a folder that it trusts, so say yes when it asks.",
		DefaultTimeout: 60 * time.Second,
	}
}

var tools = adapter.Tools{
	{Names: "run_shell_command", Kind: guard.Shell, Target: "command", Dir: "dir_path"},
	{Names: "write_file", Kind: guard.Write, Target: "file_path", Content: "content"},
	{Names: "replace", Kind: guard.Write, Target: "file_path", Old: "old_string", New: "new_string", All: "allow_multiple"},
	{Names: "read_file", Kind: guard.Read, Target: "file_path"},
	{Names: "read_many_files grep_search", Kind: guard.Read, Target: "dir_path include", Search: true, Text: true},
	{Names: "glob list_directory", Kind: guard.Read, Target: "dir_path include", Search: true},
	{Names: "web_fetch", Kind: guard.Fetch, Target: "url prompt"},
}

// Parse implements adapter.Program.
func (Program) Parse(text string) (adapter.Event, error) {
	event, payload, err := registration.Read(text)
	if err != nil || event.Moment != adapter.BeforeTool && event.Moment != adapter.AfterTool {
		return event, err
	}
	tool, input, server := payload.Get("tool_name").Str, payload.Get("tool_input"), payload.Get("mcp_context.server_name").Str
	event.CallID, event.Own = tool+input.Raw, server == adapter.ServerName // Gemini CLI gives its calls no id
	switch {
	case event.Moment == adapter.AfterTool:
		response := payload.Get("tool_response")
		event.OwnReply, event.Endings = response.Raw, []adapter.Ending{ending(event.CallID, tool, response)}
	case server != "":
		event.Call = adapter.MCPCall(server, payload.Get("mcp_context.tool_name").Str, event.Dir, input)
	default:
		event.Call, err = tools.Translate(tool, event.Dir, input)
		event.Started, event.Dir = event.Dir, event.Call.Dir
		event.Call.Paths = withReadings(event.Call.Paths)
		event.Call.Unsandboxed = input.Get("additional_permissions").Exists()
		if addresses := addressesIn(event.Call.URL); len(addresses) > 0 {
			event.Call.URL, event.Call.MoreURLs = addresses[0], addresses[1:]
		}
	}
	return event, err
}

// withReadings adds what Gemini CLI may take a path to mean: it drops the @ of a
// mention, and decodes a path as it would an address.
func withReadings(paths []string) []string {
	for _, path := range paths {
		meant := strings.TrimPrefix(path, "file://")
		if mentioned, found := strings.CutPrefix(meant, "@"); found {
			meant = strings.TrimLeft(mentioned, "/")
		}
		if decoded, err := url.PathUnescape(meant); err == nil {
			meant = decoded
		}
		if meant != path {
			paths = append(paths, meant)
		}
	}
	return paths
}

// addressesIn returns those that a fetch's prompt names.
func addressesIn(prompt string) (addresses []string) {
	for word := range strings.FieldsSeq(prompt) {
		if strings.Contains(word, "://") {
			addresses = append(addresses, strings.Trim(word, `<>()"',.;`))
		}
	}
	return addresses
}

// ending reads a command's exit code from the lines that follow its output. There
// is no line for 0.
func ending(callID, tool string, response gjson.Result) adapter.Ending {
	text := response.Get("llmContent").Str
	notes, _, ran := cutLast(text, "\nProcess Group PGID: ")
	if before, last, _ := cutLast(notes, "\n"); strings.HasPrefix(last, "Background PIDs: ") {
		notes = before
	}
	_, last, _ := cutLast(notes, "\n")
	code, err := strconv.Atoi(strings.TrimPrefix(last, "Exit Code: "))
	switch failed := response.Get("error").IsObject(); {
	case tool != "run_shell_command" && !failed:
		return adapter.Ending{CallID: callID, Outcome: api.Succeeded}
	case err == nil && strings.HasPrefix(last, "Exit Code: "):
		return adapter.Exited(callID, code)
	case ran && !failed && !strings.HasPrefix(last, "Signal: "):
		return adapter.Exited(callID, 0)
	case !ran && strings.Contains(text, "background (PID"):
		return adapter.Ending{CallID: callID, Outcome: api.Background}
	}
	return adapter.Ending{CallID: callID, Outcome: api.Failed}
}

func cutLast(text, separator string) (before, after string, found bool) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):], true
	}
	return "", "", false
}

// Reply implements adapter.Program.
func (Program) Reply(_ adapter.Event, answer adapter.Answer) (string, error) {
	if answer == (adapter.Answer{}) {
		return "", nil
	}
	return config.Marshal(struct {
		Verdict guard.Verdict `json:"decision,omitempty"`
		Reason  string        `json:"reason,omitempty"`
		Warning string        `json:"systemMessage,omitempty"`
	}{answer.Verdict, answer.Reason, answer.Warning}) + "\n", nil
}

// Probe implements adapter.Program.
func (Program) Probe(dir, command string) string {
	return hooks.Probe("BeforeTool", "run_shell_command", dir, command)
}
