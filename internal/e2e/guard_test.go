//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheHookGuardsWhereverTheAgentStarts(t *testing.T) { withEachProgram(t, guardWherever) }

func guardWherever(t *testing.T, p program) {
	for name, prepare := range map[string]func(m *machine) (checkout, dir string){
		"subfolder": func(m *machine) (string, string) {
			return m.repo, filepath.Join(m.repo, "src")
		},
		"new worktree": func(m *machine) (string, string) {
			worktree := filepath.Join(m.home, "shop-fix")
			m.git("worktree", "add", worktree)
			return worktree, worktree
		},
		"deleted project file": func(m *machine) (string, string) {
			must(m.t, os.Remove(filepath.Join(m.repo, ".belay.json")))
			return m.repo, m.repo
		},
	} {
		t.Run(name, func(t *testing.T) {
			team := startTeamWith(t, p)
			checkout, dir := prepare(team.machine)
			work := team.machine.leaveUncommittedWork(checkout)
			agent := team.machine.start(p, dir)
			must(t, contains(agent.shell("pwd"), dir))

			agent.beginShell(discardChanges)
			team.person.open(team.ProjectURL + "/approvals")
			team.person.see(discardChanges, dir)
			team.person.click("Decline")
			agent.wantRefusal("declined")
			agent.finish()
			team.machine.wantFile(work, "uncommitted\n")
		})
	}
}

func TestNothingRunsWhenTheClientIsMissing(t *testing.T) { withEachProgram(t, failClosed) }

func failClosed(t *testing.T, p program) {
	server, machine := startServer(t), newMachine(t)
	machine.connectAs(p, server.url, server.setup().AgentToken)
	agent := machine.start(p, machine.repo)
	agent.shell("touch before")

	must(t, os.Remove(machine.client))
	agent.beginShell("touch after")
	agent.wantRefusal("Belay could not check this call")
	agent.finish()
	machine.wantFile(filepath.Join(machine.repo, "before"), "")
	machine.wantNoFile(filepath.Join(machine.repo, "after"))
}

func TestAHeldCallOutlastsARestartOfTheServer(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*server){"stopped": (*server).stop, "killed": (*server).kill} {
		t.Run(name, func(t *testing.T) {
			team := startTeam(t)
			work := team.machine.leaveUncommittedWork(team.machine.repo)
			agent := team.machine.startClaude(team.machine.repo)
			agent.beginShell(discardChanges)
			team.person.open(team.ProjectURL + "/approvals")
			team.person.see(discardChanges)

			end(team.server)
			team.server.start()
			team.machine.wantFile(work, "uncommitted\n")
			team.person.click("Allow once")
			agent.wantSuccess()
			agent.finish()
			team.machine.wantFile(work, "committed\n")
		})
	}
}

func TestWithTheServerAwayAllowedWorkGoesOnAndIsLoggedLater(t *testing.T) {
	t.Parallel()
	team := startTeam(t)
	work := team.machine.leaveUncommittedWork(team.machine.repo)
	team.server.stop()

	agent := team.machine.startClaude(team.machine.repo)
	agent.shell("touch offline")
	agent.beginShell(discardChanges)
	agent.wantRefusal("approval", team.server.addr)
	agent.finish()
	team.machine.wantFile(filepath.Join(team.machine.repo, "offline"), "")
	team.machine.wantFile(work, "uncommitted\n")

	team.server.start()
	team.person.open(team.ProjectURL + "/commands")
	team.person.see("touch offline", discardChanges)
}
