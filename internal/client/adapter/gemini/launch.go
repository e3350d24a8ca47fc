package gemini

import (
	"slices"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
)

// Launch implements adapter.Headless. In any mode but yolo, Gemini CLI runs
// headless without its shell, whatever the hook says. It runs commands with bash.
func (Program) Launch(job adapter.Job) (args, env []string) {
	args = []string{"--approval-mode", "yolo", "--output-format", "stream-json"}
	// In a folder that it does not trust, it starts no hook.
	return slices.Concat(args, job.Resuming("--resume"), job.Extra), []string{"GEMINI_CLI_TRUST_WORKSPACE=true", "BASH_ENV=" + job.Unset}
}

// Keys implements adapter.Headless.
func (Program) Keys() []string { return []string{"GEMINI_*", "GOOGLE_*"} }

// Progress implements adapter.Headless. The model's words come in scraps, and are not shown.
func (Program) Progress(line gjson.Result) (progress adapter.Progress) {
	kind := line.Get("type").Str
	progress.Acted = kind == "tool_use" || line.Get("role").Str == "assistant"
	if kind == "result" {
		progress.Failure = line.Get("error.message").Str
	}
	return progress
}
