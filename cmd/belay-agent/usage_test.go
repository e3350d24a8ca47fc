package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/client/files"
)

// replies has the model answer in a session that is paid by the token.
func (m machine) replies(id string, output int) {
	path := filepath.Join(m.home, "transcript.jsonl")
	m.with("ANTHROPIC_API_KEY=dummy").hook("SessionStart", fields{"transcript_path": path}).answers("")
	m.must(files.Put(path, files.Text(path)+fmt.Sprintf(
		`{"type":"assistant","timestamp":%q,"message":{"id":%q,"model":"large","usage":{"output_tokens":%d}}}`+"\n",
		time.Now().Format(time.RFC3339Nano), id, output)))
}

func TestTheBackgroundProcessSendsUsageAndBilling(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.replies("first", 1234)
	eventually(t, "the tokens of a metered agent", func() bool {
		text := w.server.Owner.Get(w.server.ProjectURL + "/costs").Text()
		return strings.Contains(text, "Outside any task 1,234") && strings.Contains(text, "No price for large")
	})
}

func TestUnderARunnerAnOverrunIsDeliveredAndExplained(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.server.Owner.Post(w.server.ProjectURL+"/costs/budget", "budget", "1k").OK()
	key := w.file(api.NewTask{Title: "Fix the cart"})
	program := w.startRunner().next()
	program.replies("first", 1500)

	agent := program.startMCP()
	agent.does("report", fields{"summary": "The cart is fixed."}, "used 1500 live tokens, and the budget is 1000")
	agent.does("report", fields{"summary": "The tests were slow."}, "stands with your report")
	program.exit("exit")
	w.reaches(key, api.InReview)
	w.server.Owner.Get(w.server.ProjectURL+"/tasks/"+key).Shows("The cart is fixed.", "Over budget", "explains: The tests were slow.")
}

func TestALaterReportIsNeverTakenForAnExplanation(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.server.Owner.Post(w.server.ProjectURL+"/costs/budget", "budget", "1k").OK()
	w.queue("Fix the cart")
	w.queue("Fix the till")
	agent := w.startMCP()
	agent.does("next_task", nil)
	w.replies("first", 1500)
	agent.does("report", fields{"summary": "The cart is fixed."}, "over its budget")
	agent.does("next_task", nil, "Fix the till")
	agent.does("release_task", fields{"reason": "Too hard."})
	agent.fails("report", fields{"summary": "The till is half done."}, "holds no task")
}
