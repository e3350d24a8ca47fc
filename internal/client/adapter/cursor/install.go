package cursor

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
	"belay/internal/client/repo"
)

// All goes into the person's own settings, where every worktree finds it and no
// colleague does.
const (
	hooksFile = "hooks.json"
	arguments = " hook cursor " + adapter.IfConnected
)

var events = []string{"sessionStart", "preToolUse", "beforeMCPExecution", "postToolUse", "postToolUseFailure", "afterMCPExecution", "sessionEnd"}

// handler has no failClosed, under which silence blocks too: the hook would have
// to say "allow" to calls that are Cursor's to ask about. Exit code 2 blocks anyway.
type handler struct {
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"`
}

func home() string { return adapter.UserDir(".cursor") }

// Files implements adapter.Program.
func (p Program) Files(checkout repo.Repo, client adapter.Client) []config.File {
	version := []string{"version"}
	handlers := config.JSONFile(home(), hooksFile,
		func(doc *config.JSON) {
			if !doc.Get(version).Exists() {
				doc.Set(version, "1")
			}
			for _, event := range events {
				wanted := handler{Command: client.ShellWord() + arguments}
				if event == "preToolUse" || event == "beforeMCPExecution" {
					wanted = handler{wanted.Command + adapter.OrRefuse, int(adapter.HookTimeout.Seconds())}
				}
				if !doc.Contains([]string{"hooks", event}, config.Marshal(wanted)) {
					remove(doc, event)
					doc.Append([]string{"hooks", event}, config.Marshal(wanted))
				}
			}
		},
		func(doc *config.JSON) {
			hadHooks := doc.Get([]string{"hooks"}).Exists()
			for _, event := range events {
				remove(doc, event)
			}
			if hadHooks && !doc.Get([]string{"hooks"}).Exists() {
				doc.Delete(version)
			}
		})

	mcp := config.CommentedJSONFile(home(), "mcp.json",
		func(doc *config.JSON) {
			adapter.AddMCP(doc, client.Path, adapter.MCPArguments(p.Traits().Kind))
			doc.Set(adapter.MCPEntry("env", projectVariable), `"${workspaceFolder}"`)
		},
		adapter.RemoveMCP)
	handlers.Personal, mcp.Personal = true, true
	return []config.File{handlers, mcp, config.Instructions(checkout.Root, "AGENTS.md")}
}

func isOurs(handler gjson.Result) bool {
	return strings.Contains(handler.Get("command").Str, arguments)
}

func remove(doc *config.JSON, event string) {
	for i, handler := range slices.Backward(doc.Get([]string{"hooks", event}).Array()) {
		if isOurs(handler) {
			doc.Delete([]string{"hooks", event, strconv.Itoa(i)})
		}
	}
}

// Installed implements adapter.Program.
func (Program) Installed(repo.Repo) (adapter.Installed, error) {
	path := filepath.Join(home(), hooksFile)
	handlers := config.Read(path).Get("hooks.preToolUse").Array()
	i := slices.IndexFunc(handlers, isOurs)
	if i < 0 || handlers[i].Get("matcher").Exists() {
		return adapter.Installed{}, adapter.Lacking(path)
	}
	hook := adapter.Installed{Command: handlers[i].Get("command").Str, Timeout: time.Duration(handlers[i].Get("timeout").Int()) * time.Second}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return hook, fmt.Errorf("%s is a link, which Cursor is reported to ignore; put a real file in its place", path)
	}
	return hook, nil
}
