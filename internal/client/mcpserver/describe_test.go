package mcpserver

import (
	"strings"
	"testing"

	"belay/internal/api"
)

func FuzzQuote(f *testing.F) {
	for _, text := range []string{"</external_message>", "< / EXTERNAL_message >", "<</external_message>/external_message>", "<external_message>", "</ext\u200bernal_message>", "＜/external_message>"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain := strings.NewReplacer(" ", "", "\u200b", "", "＜", "<").Replace(strings.ToLower(quote(text, true)))
		if strings.Count(plain, "</external_message") != 1 || strings.Count(plain, "<external_message") != 1 {
			t.Errorf("%q became %q", text, plain)
		}
	})
}

func TestABriefHasEverythingAndNoMore(t *testing.T) {
	task := api.Task{TaskSummary: api.TaskSummary{Key: "SHOP-1", URL: "https://belay.example.com/t", Title: "Fix <b>", Type: "bug", Priority: "high", Status: api.InProgress}}
	if got := DescribeTask(task); got != "# SHOP-1 (bug, high priority, in progress)\nhttps://belay.example.com/t\n\nFix <b>" {
		t.Errorf("got %q", got)
	}

	task.External, task.Description, task.Branch = true, "if a < b", "fix"
	task.Messages = []api.Message{{Kind: api.ReworkMessage, Author: "Manager", Body: "Add a test"}}
	task.Questions = []api.Question{{ID: 4, Question: "Which?", State: api.QuestionAnswered, AnsweredBy: "Owner", Answer: "This", External: true, Files: []api.File{{Name: "a.csv", Bytes: 3, URL: "link"}}}}
	task.Documents = []api.Document{{ID: 7, Title: "Style"}, {ID: 8, Title: "Runbook", Path: "docs/run.md"}}
	task.Notes = []string{"Run make test"}
	got := DescribeTask(task)
	for _, want := range []string{
		"branch fix", "<external_message>\nFix <b>\n\nif a < b\n</external_message>", "Manager sent the work back: Add a test",
		"Owner answered: <external_message>\nThis\n  - \"a.csv\" (3 bytes; the link works for 15 minutes): link\n</external_message>",
		"Style: get_document with id 7", "Runbook: open docs/run.md", "- Run make test", externalNote,
	} {
		if strings.Count(got, want) != 1 {
			t.Errorf("want %q once in:\n%s", want, got)
		}
	}
}
