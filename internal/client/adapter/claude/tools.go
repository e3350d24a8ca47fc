package claude

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/call"
	"belay/internal/guard"
)

const serverName = "belay"

// translate says what a tool call does.
func translate(payload gjson.Result) (call.Call, error) {
	tool, input := payload.Get("tool_name").Str, payload.Get("tool_input")
	c := call.Call{Call: guard.Call{Kind: guard.Other, Tool: tool, Dir: payload.Get("cwd").Str}, Input: input.Raw}
	var missing error
	need := func(field string) string {
		value := input.Get(field)
		if value.Type != gjson.String {
			missing = fmt.Errorf("the %s call has no %s", tool, field)
		}
		return value.Str
	}

	switch tool {
	case "":
		return c, errors.New("the call has no tool_name")
	case "Bash":
		c.Kind, c.Command = guard.Shell, need("command")
	case "PowerShell":
		c.Kind, c.Command = guard.ForeignShell, need("command")
	case "Write":
		c.Kind, c.Paths = guard.Write, []string{need("file_path")}
		c.Edits = []call.Edit{{Path: c.Paths[0], New: input.Get("content").Str, Whole: true}}
	case "Edit":
		c.Kind, c.Paths = guard.Write, []string{need("file_path")}
		c.Edits = []call.Edit{replacement(c.Paths[0], input)}
	case "MultiEdit":
		c.Kind, c.Paths = guard.Write, []string{need("file_path")}
		for _, edit := range input.Get("edits").Array() {
			c.Edits = append(c.Edits, replacement(c.Paths[0], edit))
		}
	case "NotebookEdit":
		c.Kind, c.Paths = guard.Write, []string{need("notebook_path")}
		c.Edits = []call.Edit{{Path: c.Paths[0], New: input.Get("new_source").Str}}
	case "Read":
		c.Kind, c.Paths = guard.Read, []string{need("file_path")}
	case "NotebookRead":
		c.Kind, c.Paths = guard.Read, []string{need("notebook_path")}
	case "Grep", "Glob", "LS", "LSP":
		c.Kind, c.Paths = guard.Read, []string{cmp.Or(input.Get("path").Str, input.Get("filePath").Str, c.Dir)}
	case "WebFetch":
		c.Kind, c.URL = guard.Fetch, need("url")
	case "SlashCommand": // its "command" is not for a shell
	default:
		if server, name, found := mcpTool(payload); found {
			c.Kind, c.Tool = guard.MCP, server+"/"+name
		} else if command := input.Get("command").Str; command != "" {
			// Monitor runs a shell, and so may a tool that is added later.
			c.Kind, c.Command = guard.Shell, command
		}
	}
	c.Unsandboxed = input.Get("dangerouslyDisableSandbox").Bool()
	return c, missing
}

func replacement(path string, edit gjson.Result) call.Edit {
	return call.Edit{Path: path, Old: edit.Get("old_string").Str, New: edit.Get("new_string").Str, All: edit.Get("replace_all").Bool()}
}

func mcpTool(payload gjson.Result) (server, name string, found bool) {
	qualified, found := strings.CutPrefix(payload.Get("tool_name").Str, "mcp__")
	server, name, _ = strings.Cut(qualified, "__")
	return server, name, found
}

// isOwn is not misled by a server named like "belay__x": none of Belay's tools
// has two underscores in a row, or starts with one.
func isOwn(payload gjson.Result) bool {
	server, name, found := mcpTool(payload)
	return found && server == serverName && !strings.Contains("_"+name, "__")
}
