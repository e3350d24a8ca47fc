package cursor

import (
	"slices"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
)

// Launch implements adapter.Headless, after Cursor's documentation. Nothing there
// keeps a variable from its shells, so that is left to bash, and fails with another.
func (Program) Launch(job adapter.Job) (args, env []string) {
	args = []string{"--print", "--output-format", "stream-json", "--force", "--trust", "--approve-mcps"}
	return slices.Concat(args, job.Resuming("--resume"), job.Extra), []string{"BASH_ENV=" + job.Unset}
}

// Keys implements adapter.Headless.
func (Program) Keys() []string { return []string{"CURSOR_*"} }

// Progress implements adapter.Headless.
func (Program) Progress(line gjson.Result) (progress adapter.Progress) {
	switch line.Get("type").Str {
	case "assistant", "tool_call":
		progress.Acted, progress.Said = true, line.Get("message.content.0.text").Str
	case "result":
		if line.Get("is_error").Bool() {
			progress.Failure = line.Get("result").Str
		}
	}
	return progress
}
