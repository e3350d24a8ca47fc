package codex

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/adapter/hooks"
	"belay/internal/client/config"
	"belay/internal/client/repo"
)

// All goes into the person's own settings. Codex reads a project's only if the
// whole project is trusted, and trusting it would also widen the sandbox.
const (
	hooksFile    = "hooks.json"
	settingsFile = "config.toml"
)

// Each timeout is stated, since the hash that trusts a hook covers it.
var registration = hooks.Registration{
	Arguments: "hook codex " + adapter.IfConnected,
	TimeUnit:  time.Second,
	Hooks: []hooks.Hook{
		{Event: "SessionStart", Moment: adapter.SessionStart, Timeout: time.Minute},
		{Event: "PreToolUse", Moment: adapter.BeforeTool},
		{Event: "PostToolUse", Moment: adapter.AfterTool, Timeout: time.Minute},
		{Event: "SubagentStart", Moment: adapter.Activity, Timeout: time.Minute},
		{Event: "Stop", Moment: adapter.TurnEnd, Timeout: time.Minute},
		{Event: "SessionEnd", Moment: adapter.SessionEnd, Timeout: 3 * time.Second},
	},
}

// noTerminal closes write_stdin, which no hook sees.
var noTerminal = config.Setting{Table: "features", Key: "unified_exec_tty", Value: "false"}

// Home returns the folder of Codex's settings and records.
func Home() string {
	if dir := os.Getenv("CODEX_HOME"); dir != "" {
		return repo.Resolve(dir) // as Codex spells it in the keys of trusted hooks
	}
	return adapter.UserDir(".codex")
}

// Files implements adapter.Program.
func (p Program) Files(checkout repo.Repo, client adapter.Client) []config.File {
	handlers := config.JSONFile(Home(), hooksFile, func(doc *config.JSON) { registration.Add(doc, client) }, registration.Remove)
	const server = "mcp_servers." + adapter.ServerName
	settings := config.TOMLFile(Home(), settingsFile, server, func() ([]config.Setting, error) {
		change, err := handlers.Plan(handlers.Add)
		return append(trust(gjson.Parse(config.Plain(change.After))),
			noTerminal,
			config.Setting{Table: server, Key: "command", Value: config.Marshal(client.Path)},
			config.Setting{Table: server, Key: "args", Value: config.Marshal(adapter.MCPArguments(p.Traits().Kind))},
			config.Setting{Table: server, Key: "default_tools_approval_mode", Value: `"approve"`},
			// Codex passes on next to no environment, and secure storage on Linux needs these.
			config.Setting{Table: server, Key: "env_vars", Value: `["DBUS_SESSION_BUS_ADDRESS","XDG_RUNTIME_DIR","HTTPS_PROXY","NO_PROXY"]`},
		), err
	})
	handlers.Personal, settings.Personal = true, true
	return []config.File{handlers, settings, config.Instructions(checkout.Root, "AGENTS.md")}
}

// trust returns what Codex would save if a person reviewed Belay's hooks in a
// hooks file, and no others. It skips a hook without a word unless it finds that.
func trust(file gjson.Result) (settings []config.Setting) {
	for _, hook := range registration.Hooks {
		place, found := registration.Find(file, hook.Event)
		if !found {
			continue
		}
		// Codex hashes this with its keys sorted, as those of a map are.
		handler := place.Handler.Value().(map[string]any)
		handler["async"] = place.Handler.Get("async").Bool()
		event := snakeCase(hook.Event)
		identity := fmt.Sprintf(`{"event_name":%q,"hooks":[%s]}`, event, config.Marshal(handler))
		key := fmt.Sprintf("%s:%s:%d:%d", filepath.Join(Home(), hooksFile), event, place.Group, place.Index)
		settings = append(settings, config.Setting{
			Table: "hooks.state." + config.Marshal(key),
			Key:   "trusted_hash",
			Value: fmt.Sprintf(`"sha256:%x"`, sha256.Sum256([]byte(identity))),
		})
	}
	return settings
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(letter))
	}
	return out.String()
}

// Installed implements adapter.Program.
func (Program) Installed(checkout repo.Repo) (adapter.Installed, error) {
	path := filepath.Join(Home(), hooksFile)
	handlers := config.Read(path)
	hook, err := registration.Installed(path, handlers)
	if err != nil {
		return hook, err
	}
	path = filepath.Join(Home(), settingsFile)
	own, err := config.ReadTOML(path)
	if err != nil {
		return hook, fmt.Errorf("%s: %w", path, err)
	}
	for _, trusted := range trust(handlers) {
		if !own.Has(trusted) {
			return hook, fmt.Errorf("%s does not trust Belay's hooks as they stand, so Codex skips them; run belay-agent init", path)
		}
		if own.Has(config.Setting{Table: trusted.Table, Key: "enabled", Value: "false"}) {
			return hook, fmt.Errorf("enabled = false under [%s] in %s switches a hook of Belay's off; remove it", trusted.Table, path)
		}
	}
	if !own.Has(noTerminal) {
		return hook, fmt.Errorf("%s lets Codex type into a terminal, which no hook sees; run belay-agent init", path)
	}
	for _, path := range []string{path, filepath.Join(checkout.Root, ".codex", settingsFile)} {
		settings, _ := config.ReadTOML(path) // Codex itself refuses a broken one
		for _, off := range []config.Setting{{Table: "features", Key: "hooks", Value: "false"}, {Table: "features", Key: noTerminal.Key, Value: "true"}} {
			if settings.Has(off) {
				return hook, fmt.Errorf("%s = %s under [features] in %s lets commands pass Belay's hook; remove it", off.Key, off.Value, path)
			}
		}
	}
	return hook, nil
}
