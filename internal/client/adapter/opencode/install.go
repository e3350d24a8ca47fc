package opencode

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
	"belay/internal/client/files"
	"belay/internal/client/repo"
)

//go:embed plugin.js
var source string

// The plugin goes into the person's own settings, where every worktree finds it
// and no colleague does. It also registers the MCP server.
const pluginFile = "plugins/belay.js"

const signature = "// Written by belay-agent init"

var hookArguments = []string{"hook", "opencode", adapter.IfConnected}

func home() string {
	return filepath.Join(adapter.SettingsDir("XDG_CONFIG_HOME", ".config"), "opencode")
}

func (p Program) plugin(path string) string {
	return strings.Replace(config.Plain(source), "SETTINGS", config.Marshal(struct {
		Path      string   `json:"path"`
		Hook      []string `json:"hook"`
		MCP       []string `json:"mcp"`
		Unchecked string   `json:"unchecked"`
	}{path, hookArguments, adapter.MCPArguments(p.Traits().Kind), adapter.Unchecked}), 1)
}

// Files implements adapter.Program.
func (p Program) Files(checkout repo.Repo, client adapter.Client) []config.File {
	plugin := config.File{
		Root: home(), Name: pluginFile, Personal: true,
		Add: func(text string) (string, error) {
			if text != "" && !strings.Contains(text, signature) {
				return "", errors.New("it is not Belay's plugin; rename it and try again")
			}
			return p.plugin(client.Path), nil
		},
		Remove: func(text string) (string, error) {
			if strings.Contains(text, signature) {
				return "", nil
			}
			return text, nil
		},
	}
	// OpenCode reads CLAUDE.md only while there is no AGENTS.md.
	if theirs := config.Instructions(checkout.Root, "CLAUDE.md"); files.Exists(theirs.Path()) && !files.Exists(filepath.Join(checkout.Root, "AGENTS.md")) {
		return []config.File{plugin, theirs}
	}
	return []config.File{plugin, config.Instructions(checkout.Root, "AGENTS.md")}
}

// Installed implements adapter.Program.
func (p Program) Installed(repo.Repo) (adapter.Installed, error) {
	path := filepath.Join(home(), pluginFile)
	text := config.Plain(files.Text(path))
	_, settings, found := strings.Cut(text, "const belay = ")
	client := adapter.Client{Path: gjson.Get(settings, "path").Str}
	hook := adapter.Installed{Command: client.ShellWord() + " " + strings.Join(hookArguments, " ") + adapter.OrRefuse}
	switch pure := strings.ToLower(os.Getenv("OPENCODE_PURE")); {
	case !found:
		return hook, adapter.Lacking(path)
	case text != p.plugin(client.Path): // OpenCode skips a broken plugin without a word
		return hook, fmt.Errorf("%s was changed, or is from another version; run belay-agent init", path)
	case pure == "1" || pure == "true":
		return hook, errors.New("OPENCODE_PURE switches Belay's plugin off; unset it")
	}
	return hook, nil
}
