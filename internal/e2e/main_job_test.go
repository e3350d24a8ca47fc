//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"testing"
)

// TestTheMainJob follows a newcomer from the first start to accepted work.
func TestTheMainJob(t *testing.T) { withEachProgram(t, doTheMainJob) }

func doTheMainJob(t *testing.T, p program) {
	server, person, machine := startServer(t), startBrowser(t), newMachine(t)
	cart := machine.leaveUncommittedWork(machine.repo)
	notes := filepath.Join(machine.repo, "notes", "ideas.txt")
	machine.write(notes, "not in git\n")

	// The first person signs in through the link that the server prints.
	person.open(server.printedLink(`/welcome/\S+`))
	person.look("welcome")
	person.setUpBelay()

	// They create a task.
	person.click("Tasks")
	person.click("New task")
	person.see("Description")
	person.fill("Title", "Greet the customer")
	person.fill("Description", "Write **hello** to greeting.txt.")
	person.click("Create task")
	person.see("SHOP-1", "Queued", "Write hello to greeting.txt.")
	taskPage := person.address()

	// They connect an agent by pasting the line that the page shows.
	person.click("Agents")
	person.fill("Name", "Laptop")
	person.choose("Program", p.title)
	person.click("Add agent")
	line := regexp.MustCompile(`BELAY_TOKEN=.* belay-agent init .*`).FindString(person.see("belay-agent init"))
	person.look("connect")
	run(t, machine.command(machine.repo, "/bin/sh", "-c", line))
	person.see("Laptop is connected")

	// The agent claims the task, and the open page says so.
	person.open(taskPage)
	agent := machine.start(p, machine.repo)
	must(t, contains(agent.belay("next_task", arguments{}), "SHOP-1", "Greet the customer", "Write **hello** to greeting.txt."))
	person.see("In progress", "Laptop")

	// A harmless command just runs.
	const greet = "echo hello > greeting.txt"
	agent.shell(greet)

	// The second is held, shows in the task, and runs once it is allowed.
	agent.beginShell(discardChanges)
	person.see(discardChanges, machine.repo, "Allow once")
	person.look("task-held")
	machine.wantFile(cart, "uncommitted\n")
	person.click("Allow once")
	agent.wantSuccess()

	// The third shows on Approvals and is declined, with a reason for the agent.
	const clean = "git clean -fd notes"
	person.click("Approvals")
	agent.beginShell(clean)
	person.see(clean, machine.repo, "Laptop", "SHOP-1", " left")
	person.look("approvals")
	person.fill("Reason", "Those notes are mine")
	person.click("Decline")
	agent.wantRefusal("Owner declined", "Those notes are mine", "Do not look for another way")

	// The agent reports, and the person accepts the work.
	person.click("Needs you")
	agent.belay("report", arguments{"summary": "The greeting is in `greeting.txt`."})
	agent.finish()
	person.see("Ready for review")
	person.look("needs-you")
	person.click("Greet the customer")
	person.see("In review", "The greeting is in greeting.txt.")
	person.look("review")
	person.click("Accept")
	person.seeNo("Send back")
	person.see("Done")

	// The files and the log show exactly that.
	machine.wantFile(filepath.Join(machine.repo, "greeting.txt"), "hello\n")
	machine.wantFile(cart, "committed\n")
	machine.wantFile(notes, "not in git\n")
	person.click("Commands")
	person.seeRows("ol.calls > li",
		[]string{"Declined", clean, "SHOP-1", "Laptop"},
		[]string{"Approved", discardChanges, "Succeeded", "SHOP-1", "Laptop"},
		[]string{"Allowed", greet, "Succeeded", "SHOP-1", "Laptop"},
	)
	person.look("commands")
	run(t, server.command("log", "verify"))
}
