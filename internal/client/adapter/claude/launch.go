package claude

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
)

// Launch implements adapter.Headless. In the mode dontAsk, Claude Code refuses
// whatever neither the hook nor the person's own settings allow.
func (p Program) Launch(job adapter.Job) (args, env []string) {
	args = []string{
		// A worktree has no .mcp.json until that is committed.
		"--mcp-config", fmt.Sprintf(`{"mcpServers":{%q:{"command":%s,"args":%s}}}`, adapter.ServerName, config.Marshal(job.Client.Path), config.Marshal(p.mcpArguments())),
		"--disallowedTools", "EnterWorktree,AskUserQuestion",
		"--settings", `{"disableAllHooks":false}`,
		"--permission-mode", "dontAsk",
		"--print", "--output-format", "stream-json", "--verbose",
	}
	return slices.Concat(args, job.Resuming("--resume"), job.Extra), []string{"CLAUDE_ENV_FILE=" + job.Unset}
}

// Keys implements adapter.Headless.
func (Program) Keys() []string {
	return []string{"ANTHROPIC_*", "CLAUDE_*", "AWS_*", "GOOGLE_*", "AZURE_*"}
}

// Progress implements adapter.Headless.
func (Program) Progress(line gjson.Result) (progress adapter.Progress) {
	switch line.Get("type").Str {
	case "assistant":
		if !line.Get("error").Exists() { // an API's error comes as a reply too
			progress.Acted, progress.Said = true, line.Get(`message.content.#(type=="text").text`).Str
		}
	case "rate_limit_event":
		if limit := line.Get("rate_limit_info"); limit.Get("status").Str == "rejected" && limit.Get("resetsAt").Exists() {
			progress.Resets = time.Unix(limit.Get("resetsAt").Int(), 0)
		}
	case "result":
		if line.Get("is_error").Bool() {
			progress.Failure = cmp.Or(line.Get("result").Str, line.Get("errors.0").Str, line.Get("subtype").Str)
		}
	}
	return progress
}
