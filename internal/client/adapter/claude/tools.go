package claude

import (
	"belay/internal/client/adapter"
	"belay/internal/guard"
)

// Monitor is not listed: it runs a shell when it has a command.
var tools = adapter.Tools{
	{Names: "Bash", Kind: guard.Shell, Target: "command"},
	{Names: "PowerShell", Kind: guard.ForeignShell, Target: "command"},
	{Names: "Write", Kind: guard.Write, Target: "file_path", Content: "content"},
	{Names: "Edit", Kind: guard.Write, Target: "file_path", Old: "old_string", New: "new_string", All: "replace_all"},
	{Names: "MultiEdit", Kind: guard.Write, Target: "file_path", List: "edits", Old: "old_string", New: "new_string", All: "replace_all"},
	{Names: "NotebookEdit", Kind: guard.Write, Target: "notebook_path", New: "new_source"},
	{Names: "Read NotebookRead", Kind: guard.Read, Target: "file_path notebook_path"},
	{Names: "Grep", Kind: guard.Read, Target: "path filePath", Search: true, Text: true},
	{Names: "Glob LS LSP", Kind: guard.Read, Target: "path filePath", Search: true},
	{Names: "WebFetch", Kind: guard.Fetch, Target: "url"},
	{Names: "SlashCommand", Kind: guard.Other}, // its "command" is not for a shell
}
