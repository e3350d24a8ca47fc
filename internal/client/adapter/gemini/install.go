package gemini

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/adapter/hooks"
	"belay/internal/client/config"
	"belay/internal/client/repo"
)

// All goes into the person's own settings. A project's are shared with colleagues,
// and Gemini CLI does not read them when it starts in a subfolder.
const settingsFile = "settings.json"

var registration = hooks.Registration{
	Arguments: "hook gemini " + adapter.IfConnected,
	TimeUnit:  time.Millisecond,
	Plain:     true,
	Hooks: []hooks.Hook{
		{Event: "SessionStart", Moment: adapter.SessionStart},
		{Event: "BeforeTool", Moment: adapter.BeforeTool},
		{Event: "AfterTool", Moment: adapter.AfterTool},
		{Event: "AfterAgent", Moment: adapter.TurnEnd},
		{Event: "SessionEnd", Moment: adapter.SessionEnd},
	},
}

// Home returns the folder of Gemini CLI's settings and records.
func Home() string { return filepath.Join(adapter.SettingsDir("GEMINI_CLI_HOME", ""), ".gemini") }

// Files implements adapter.Program.
func (p Program) Files(checkout repo.Repo, client adapter.Client) []config.File {
	settings := config.CommentedJSONFile(Home(), settingsFile,
		func(doc *config.JSON) {
			registration.Add(doc, client)
			adapter.AddMCP(doc, client.Path, adapter.MCPArguments(p.Traits().Kind))
			doc.Set(adapter.MCPEntry("trust"), "true") // Belay's own tools need no prompt
		},
		func(doc *config.JSON) {
			adapter.RemoveMCP(doc)
			registration.Remove(doc)
		})
	settings.Personal = true
	return []config.File{settings, config.Instructions(checkout.Root, "GEMINI.md")}
}

// Installed implements adapter.Program.
func (Program) Installed(checkout repo.Repo) (adapter.Installed, error) {
	own := filepath.Join(Home(), settingsFile)
	hook, err := registration.Installed(own, config.ReadCommented(own))
	if err != nil {
		return hook, err
	}
	for _, path := range []string{own, filepath.Join(checkout.Root, ".gemini", settingsFile)} {
		switches := config.ReadCommented(path).Get("hooksConfig")
		if enabled := switches.Get("enabled"); enabled.Exists() && !enabled.Bool() {
			return hook, fmt.Errorf("hooksConfig.enabled in %s switches Belay's hook off; remove it", path)
		}
		if strings.Contains(switches.Get("disabled").Raw, registration.Arguments) {
			return hook, fmt.Errorf("hooksConfig.disabled in %s lists Belay's hook; take it off that list", path)
		}
	}
	return hook, nil
}
