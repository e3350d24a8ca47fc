//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

// team is the usual start of a test: a server with one project, its owner signed
// in at a browser, and the owner's machine connected.
type team struct {
	account
	server  *server
	person  *browser
	machine *machine
}

func startTeam(t *testing.T) team {
	t.Helper()
	return startTeamWith(t, claude)
}

func startTeamWith(t *testing.T, p program, serverEnv ...string) team {
	t.Helper()
	server, machine := newServer(t), newMachine(t)
	server.env = serverEnv
	server.start()
	account := server.setup()
	machine.connectAs(p, server.url, account.AgentToken)
	person := startBrowser(t)
	person.open(account.SignInURL)
	person.see("Needs you")
	return team{account, server, person, machine}
}

// setUpBelay sends the first-run form, which is open.
func (b *browser) setUpBelay() {
	b.t.Helper()
	b.fill("Your name", "Owner")
	b.fill("Email", ownerEmail)
	b.fill("Organisation", "Acme")
	b.fill("First project", "Shop")
	b.click("Set up Belay")
}

// seeCalls opens the command log, and waits until it has exactly these rows.
func (team team) seeCalls(rows ...[]string) {
	team.person.t.Helper()
	team.person.open(team.ProjectURL + "/commands")
	team.person.seeRows("ol.calls > li", rows...)
}

// discardChanges is a command that needs approval in a checkout with uncommitted work.
const discardChanges = "git reset --hard"

// leaveUncommittedWork edits a file of a checkout and returns its path. It holds
// "uncommitted\n" until discardChanges makes that "committed\n" again.
func (m *machine) leaveUncommittedWork(checkout string) string {
	m.t.Helper()
	path := filepath.Join(checkout, "src", "cart.txt")
	m.write(path, "uncommitted\n")
	return path
}
