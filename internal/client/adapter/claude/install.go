package claude

import (
	"fmt"
	"path/filepath"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/adapter/hooks"
	"belay/internal/client/config"
	"belay/internal/client/files"
	"belay/internal/client/repo"
)

// The hooks go into the main checkout's local settings. Claude Code loads those
// in subfolders and worktrees too, no branch changes them, and no colleague gets them.
const localSettings = ".claude/settings.local.json"

var registration = hooks.Registration{
	Arguments: "hook claude-code --connected",
	TimeUnit:  time.Second,
	Hooks: []hooks.Hook{
		{Event: "SessionStart", Moment: adapter.SessionStart},
		{Event: "UserPromptSubmit", Moment: adapter.Activity},
		{Event: "PreToolUse", Moment: adapter.BeforeTool},
		{Event: "PostToolUse", Moment: adapter.AfterTool},
		{Event: "PostToolUseFailure", Moment: adapter.AfterTool},
		{Event: "ConfigChange", Moment: adapter.SettingsChange},
		{Event: "Stop", Moment: adapter.TurnEnd},
		{Event: "SessionEnd", Moment: adapter.SessionEnd},
	},
}

// standing are the list entries that let Belay's own tools work without a
// prompt, so also headless.
var standing = []struct {
	list  []string
	entry string
}{
	{[]string{"enabledMcpjsonServers"}, adapter.ServerName},
	{[]string{"permissions", "allow"}, "mcp__" + adapter.ServerName},
}

// Files implements adapter.Program.
func (p Program) Files(checkout repo.Repo, client adapter.Client) []config.File {
	settings := config.JSONFile(checkout.Main, localSettings,
		func(doc *config.JSON) {
			registration.Add(doc, client)
			for _, s := range standing {
				doc.Append(s.list, config.Marshal(s.entry))
			}
		},
		func(doc *config.JSON) {
			registration.Remove(doc)
			for _, s := range standing {
				doc.Without(s.list, config.Marshal(s.entry))
			}
		})
	settings.Private = true

	mcp := config.JSONFile(checkout.Root, ".mcp.json",
		func(doc *config.JSON) { adapter.AddMCP(doc, client.Command, p.mcpArguments()) }, adapter.RemoveMCP)

	return append([]config.File{settings, mcp}, instructions(checkout.Root)...)
}

func (p Program) mcpArguments() []string { return []string{"mcp", "--agent", p.Traits().Kind} }

// instructions makes no CLAUDE.md beside an AGENTS.md, which Claude Code would
// then stop reading.
func instructions(root string) []config.File {
	own, common := config.Instructions(root, "CLAUDE.md"), config.Instructions(root, "AGENTS.md")
	if !files.Exists(own.Path()) && files.Exists(common.Path()) {
		return []config.File{common}
	}
	if common.Present() && repo.Resolve(own.Path()) != repo.Resolve(common.Path()) {
		return []config.File{own, common}
	}
	return []config.File{own}
}

// Installed implements adapter.Program.
func (Program) Installed(checkout repo.Repo) (adapter.Installed, error) {
	local := filepath.Join(checkout.Main, localSettings)
	hook, err := registration.Installed(local, config.Read(local))
	if err != nil {
		return hook, err
	}
	strongestFirst := []string{
		filepath.Join(checkout.Root, localSettings),
		local,
		filepath.Join(checkout.Root, ".claude", "settings.json"),
		filepath.Join(adapter.SettingsDir("CLAUDE_CONFIG_DIR", ".claude"), "settings.json"),
	}
	for _, path := range strongestFirst {
		if off := config.Read(path).Get("disableAllHooks"); off.Bool() {
			return hook, fmt.Errorf("disableAllHooks in %s switches Belay's hook off; remove it", path)
		} else if off.Exists() {
			break
		}
	}
	return hook, nil
}
