//go:build e2e

package e2e

import "testing"

func TestWithNoMailServerTheSignInLinkIsOnTheConsole(t *testing.T) {
	t.Parallel()
	server, person := startServer(t), startBrowser(t)
	tasks := server.setup().ProjectURL + "/tasks"

	person.open(tasks)
	person.look("sign-in")
	person.fill("Email", "Owner@Example.com")
	person.click("Send me a link")
	person.see("Check your mail", "console")

	person.open(server.printedLink(`/signin/link/\S+`))
	person.see("New task")
	if got := person.address(); got != tasks {
		t.Errorf("signing in led to %s, not back to %s", got, tasks)
	}
}
