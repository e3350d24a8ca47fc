package codex

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
)

// Launch implements adapter.Headless.
func (Program) Launch(job adapter.Job) (args, env []string) {
	name, attempt, _ := strings.Cut(job.Attempt, "=")
	args = []string{
		"exec", "--json", "--skip-git-repo-check", "--enable", "hooks",
		"--config", "mcp_servers." + adapter.ServerName + ".env." + name + "=" + config.Marshal(attempt),
	}
	for _, hidden := range job.Hidden { // not through "exclude", which would replace the person's own list
		args = append(args, "--config", "shell_environment_policy.set."+hidden+`=""`)
	}
	if !choosesSandbox(job.Extra) {
		args = append(args, "--sandbox", "workspace-write")
	}
	return slices.Concat(args, job.Extra, job.Resuming("resume"), []string{"-"}), nil
}

// choosesSandbox reports whether the person has said which sandbox they want.
func choosesSandbox(args []string) bool {
	settings, _ := config.ReadTOML(filepath.Join(Home(), settingsFile)) // Codex itself refuses a broken one
	return settings["sandbox_mode"] != nil || settings["default_permissions"] != nil || slices.ContainsFunc(args, func(arg string) bool {
		return arg == "-s" || arg == "-p" || strings.HasPrefix(arg, "--profile") || strings.Contains(arg, "sandbox")
	})
}

// Keys implements adapter.Headless. A provider's settings may name any variable.
func (Program) Keys() []string { return []string{"*"} }

// Progress implements adapter.Headless.
func (Program) Progress(line gjson.Result) (progress adapter.Progress) {
	switch item := line.Get("item.type").Str; {
	case line.Get("type").Str == "turn.failed":
		progress.Failure = line.Get("error.message").Str
	case item == "agent_message":
		progress.Acted, progress.Said = true, line.Get("item.text").Str
	case item != "" && item != "error":
		progress.Acted = true
	}
	return progress
}
