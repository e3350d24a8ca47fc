package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
	"belay/internal/client/files"
	"belay/internal/client/repo"
)

// The hooks go into the main checkout's local settings. Claude Code loads those
// in subfolders and worktrees too, no branch changes them, and no colleague gets them.
const localSettings = ".claude/settings.local.json"

const hookWords = " hook claude-code --connected"

var hookEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "ConfigChange", "SessionEnd"}

type handler struct {
	Type          string `json:"type"`
	Command       string `json:"command"`
	Timeout       int    `json:"timeout,omitempty"`
	OnFailure     string `json:"onFailure,omitempty"`
	StatusMessage string `json:"statusMessage,omitempty"`
}

type group struct {
	Hooks []handler `json:"hooks"`
}

// standing are the list entries that let Belay's own tools work without a
// prompt, so also headless.
var standing = []struct {
	list  []string
	entry string
}{
	{[]string{"enabledMcpjsonServers"}, serverName},
	{[]string{"permissions", "allow"}, "mcp__" + serverName},
}

// Files implements adapter.Program.
func (p Program) Files(checkout repo.Repo, client adapter.Client) []config.File {
	entry := []string{"mcpServers", serverName}

	settings := config.JSONFile(checkout.Main, localSettings,
		func(doc *config.JSON) {
			for _, event := range hookEvents {
				wanted := config.Marshal(group{[]handler{handlerFor(event, client)}})
				if !doc.Contains([]string{"hooks", event}, wanted) {
					removeHandlers(doc, event)
					doc.Append([]string{"hooks", event}, wanted)
				}
			}
			for _, s := range standing {
				doc.Append(s.list, config.Marshal(s.entry))
			}
		},
		func(doc *config.JSON) {
			for _, event := range hookEvents {
				removeHandlers(doc, event)
			}
			for _, s := range standing {
				doc.Without(s.list, config.Marshal(s.entry))
			}
		})
	settings.Private = true

	mcp := config.JSONFile(checkout.Root, ".mcp.json",
		func(doc *config.JSON) {
			// Field by field, so that whatever else a person set for the server stays.
			doc.Set(append(entry, "command"), config.Marshal(client.Command))
			doc.Set(append(entry, "args"), config.Marshal([]string{"mcp", "--agent", p.Traits().Kind}))
		},
		func(doc *config.JSON) { doc.Delete(entry) })

	return append([]config.File{settings, mcp}, instructions(checkout.Root)...)
}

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

func handlerFor(event string, client adapter.Client) handler {
	h := handler{Type: "command", Command: client.ShellWord() + hookWords}
	if event == "PreToolUse" {
		// Claude Code runs the call unless the hook exits with exactly 2, and
		// older versions do not know onFailure.
		h.Command += " || { echo 'Belay could not check this call, so it is refused. Tell the user to run belay-agent status.' >&2; exit 2; }"
		h.OnFailure = "block"
		h.Timeout = int(adapter.HookTimeout.Seconds())
		h.StatusMessage = "Belay is checking this call, and may be waiting for a person"
	}
	return h
}

func isOurs(handler gjson.Result) bool {
	return strings.Contains(handler.Get("command").Str, hookWords)
}

// removeHandlers leaves alone any handler that a person put beside Belay's.
func removeHandlers(doc *config.JSON, event string) {
	for g, group := range slices.Backward(doc.Get([]string{"hooks", event}).Array()) {
		path := []string{"hooks", event, strconv.Itoa(g)}
		handlers := group.Get("hooks").Array()
		for h, handler := range slices.Backward(handlers) {
			switch {
			case !isOurs(handler):
			case len(doc.Get(append(path, "hooks")).Array()) == 1:
				doc.Delete(path)
			default:
				doc.Delete(append(path, "hooks", strconv.Itoa(h)))
			}
		}
	}
}

// Unguarded implements adapter.Program.
func (Program) Unguarded(checkout repo.Repo) error {
	local := filepath.Join(checkout.Main, localSettings)
	text := config.Plain(files.Text(local))
	if !gjson.Valid(text) || !slices.ContainsFunc(gjson.Get(text, "hooks.PreToolUse.#.hooks|@flatten").Array(), isOurs) {
		return fmt.Errorf("%s lacks Belay's hook; run belay-agent init", local)
	}
	home, _ := os.UserHomeDir()
	strongestFirst := []string{
		filepath.Join(checkout.Root, localSettings),
		local,
		filepath.Join(checkout.Root, ".claude", "settings.json"),
		filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "settings.json"),
	}
	for _, path := range strongestFirst {
		if off := gjson.Get(files.Text(path), "disableAllHooks"); off.Bool() {
			return fmt.Errorf("disableAllHooks in %s switches Belay's hook off; remove it", path)
		} else if off.Exists() {
			break
		}
	}
	return nil
}
