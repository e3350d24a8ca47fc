//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"testing"

	"belay/internal/api"
)

func TestABlockingQuestionGetsAnOptionAndAFile(t *testing.T) {
	t.Parallel()
	team := startTeam(t)
	person, machine := team.person, team.machine
	task := team.server.createTask(team.APIToken, "Import the price list")
	wantStatus := func(want api.Status) {
		t.Helper()
		if got := team.server.task(team.APIToken, task.Key).Status; got != want {
			t.Fatalf("the task is %s, want %s", got, want)
		}
	}
	const prices = "tea;3,50\ncafé;4,00\n"
	upload := filepath.Join(t.TempDir(), "prices 2027.csv")
	machine.write(upload, prices)

	person.open(task.URL)
	agent := machine.startClaude(machine.repo)
	agent.belay("next_task", arguments{})
	agent.belay("ask_human", arguments{
		"question": "Which currency is the list in? Please attach it.",
		"options":  []string{"Euros", "Pounds"}, "blocking": true, "wants_file": true,
	})
	agent.beginBelay("wait_for_answer", arguments{})
	wantStatus(api.Waiting)

	person.see("Waiting for a human", "Which currency is the list in?")
	person.look("question")
	person.attach("The agent asks for a file", upload)
	person.click("Euros")

	answer := agent.wantSuccess("answered: Euros", "prices 2027.csv")
	wantStatus(api.InProgress)
	link := regexp.MustCompile(`http://\S+`).FindString(answer)
	agent.shell("curl --fail --silent --output prices.csv '" + link + "'")
	agent.belay("report", arguments{"summary": "Imported the prices in euros."})
	agent.finish()

	machine.wantFile(filepath.Join(machine.repo, "prices.csv"), prices)
	person.see("In review", "Imported the prices in euros.")
}
