package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
)

// Launch implements adapter.Headless. The plugin empties the hidden variables.
func (Program) Launch(job adapter.Job) (args, env []string) {
	args = []string{"run", "--auto", "--format", "json"}
	return slices.Concat(args, job.Resuming("--session"), job.Extra), []string{"BELAY_HIDDEN=" + strings.Join(job.Hidden, " ")}
}

// Keys implements adapter.Headless. Each of its many providers has its own.
func (Program) Keys() []string { return []string{"*"} }

// Progress implements adapter.Headless.
func (Program) Progress(line gjson.Result) (progress adapter.Progress) {
	switch line.Get("type").Str {
	case "text":
		progress.Acted, progress.Said = true, line.Get("part.text").Str
	case "step_start", "tool_use":
		progress.Acted = true
	case "error":
		progress.Failure = cmp.Or(line.Get("error.data.message").Str, line.Get("error.name").Str)
	}
	return progress
}
