package runner

import (
	"fmt"
	"strings"
	"time"

	"belay/internal/client/mcpserver"
	"belay/internal/client/terminal"
	"belay/internal/redact"
	"belay/internal/words"
)

const briefing = `You work unattended on one task from Belay, the team's task queue. It is yours already. Nobody reads your replies: people see only what you send with Belay's tools.
- Finish with report, or with release_task if you cannot. Ending your turn without either is a failed attempt.
- Do not guess at what only a person can know: ask with ask_human and end your turn. You will be started again with the answer.
- If a call is refused, do not look for another way to do the same thing.`

// prompt is all that an agent is told at its start.
func (a *attempt) prompt(isResumed bool, notes []string) string {
	lines := []string{briefing}
	if isResumed {
		lines = []string{"The wait is over, and the task is yours again. It now stands as below, with the answer or the decision. If a call was waiting for approval and was not declined, make the very same call again. Carry on, and finish with report."}
	}
	if a.worktree != nil {
		lines = append(lines, fmt.Sprintf("- You are in a git worktree of your own, on the branch %s, with any earlier work on the task. Stay on it. When you end, Belay commits what you have not, and delivers the branch.", a.worktree.Branch))
	}
	for _, note := range notes {
		lines = append(lines, "- "+note)
	}
	return strings.Join(lines, "\n") + "\n\n" + mcpserver.DescribeTask(a.task) + "\n"
}

// The widths, in characters, past which the terminal's lines are cut.
const (
	longestLine   = 400
	longestDetail = 120
)

// say shows a line about a task, or about the runner for "".
func (r *Runner) say(task, format string, args ...any) {
	if task != "" {
		task += "  "
	}
	r.print(time.Now().Format(time.TimeOnly) + "  " + task + oneLine(fmt.Sprintf(format, args...), longestLine))
}

// detail shows what the agent does or says.
func (a *attempt) detail(text string) { a.say(a.task.Key, "· %s", oneLine(text, longestDetail)) }

func (r *Runner) print(text string) { fmt.Fprintln(r.Out, terminal.Visible(text)) }

func oneLine(text string, longest int) string {
	return words.Clip(strings.Join(strings.Fields(redact.Text(text)), " "), longest)
}

// span writes a duration as people do: 1h, 1m30s.
func span(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	return strings.Replace(text, "h0m", "h", 1)
}
