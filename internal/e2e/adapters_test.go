//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFileToolsAreGuardedAndExitCodesLogged(t *testing.T) {
	withEachProgram(t, func(t *testing.T, p program) {
		team := startTeamWith(t, p)
		notes, protected := filepath.Join(team.machine.repo, "notes.txt"), filepath.Join(team.machine.repo, ".cursor", "rule.txt")
		agent := team.machine.start(p, team.machine.repo)
		agent.begin(p.write(notes, "plain"))
		agent.wantSuccess()
		agent.beginShell("sh -c 'exit 3'")
		agent.result()

		agent.begin(p.write(protected, "changed"))
		team.person.see(protected, "Protected path")
		team.person.click("Decline")
		agent.wantRefusal("declined")
		agent.finish()

		team.machine.wantFile(notes, "plain\n")
		team.machine.wantNoFile(protected)
		team.seeCalls([]string{"Declined", "rule.txt"}, []string{"exit 3", "Failed (3)"}, []string{"notes.txt", "Succeeded"})
	})
}

// The hook is there for all of a person's repositories, but acts in theirs alone.
func TestOtherRepositoriesAreLeftAlone(t *testing.T) {
	withEachProgram(t, func(t *testing.T, p program) {
		server, machine := startServer(t), newMachine(t)
		machine.connectAs(p, server.url, server.setup().AgentToken)
		other := filepath.Join(machine.home, "other")
		machine.git("clone", "--quiet", machine.repo, other)
		work := machine.leaveUncommittedWork(other)

		agent := machine.start(p, other)
		agent.shell(discardChanges)
		agent.finish()
		machine.wantFile(work, "committed\n")
		for _, request := range agent.model.received() {
			if contains(request, "wait_for_answer") == nil {
				t.Fatal("the model was told of Belay's tools")
			}
		}
	})
}

func TestAColleagueWithoutTheClientIsNotHindered(t *testing.T) {
	withEachProgram(t, func(t *testing.T, p program) {
		server, owner, colleague := startServer(t), newMachine(t), newMachine(t)
		owner.connectAs(p, server.url, server.setup().AgentToken)
		owner.git("add", "--all")
		owner.git("commit", "--message", "Connect to Belay")
		clone := filepath.Join(colleague.home, "clone")
		colleague.git("clone", "--quiet", owner.repo, clone)
		must(t, os.Remove(colleague.client))

		agent := colleague.start(p, clone)
		agent.shell("touch ran")
		agent.finish()
		colleague.wantFile(filepath.Join(clone, "ran"), "")
	})
}

func TestCodexPatchesAreJudgedOnceWithAllTheirPaths(t *testing.T) {
	t.Parallel()
	team := startTeamWith(t, codex)
	agent := team.machine.start(codex, team.machine.repo)
	agent.begin(codexPatch("*** Add File: new.txt\n+new\n*** Update File: src/cart.txt\n*** Move to: .cursor/cart.txt\n@@\n-committed\n+moved\n"))
	team.person.see("new.txt", "src/cart.txt", ".cursor/cart.txt")
	team.person.click("Decline")
	agent.wantRefusal("declined")
	team.person.seeNo("Allow once")

	agent.beginShell("apply_patch <<'END'\n*** Begin Patch\n*** Add File: .cursor/rule.txt\n+rule\n*** End Patch\nEND")
	team.person.see(".cursor/rule.txt")
	team.person.click("Allow once")
	agent.wantSuccess()
	agent.finish()

	team.machine.wantNoFile(filepath.Join(team.machine.repo, "new.txt"))
	team.machine.wantFile(filepath.Join(team.machine.repo, ".cursor", "rule.txt"), "rule\n")
	team.seeCalls([]string{"Approved", "apply_patch", "Succeeded"}, []string{"Declined", "new.txt"})
}

func TestCodexStaysGuardedAndSandboxed(t *testing.T) {
	t.Parallel()
	team := startTeamWith(t, codex)
	asItComes := codex
	asItComes.headless = []string{"codex", "exec", prompt}
	agent := team.machine.start(asItComes, team.machine.repo)

	agent.begin(newCall("exec_command", arguments{"cmd": "cat", "tty": true}))
	agent.wantRefusal("TTY execution is disabled")
	agent.begin(newCall("exec_command", arguments{"cmd": "echo elsewhere", "workdir": "/usr"}))
	agent.result()
	agent.beginShell("touch written")
	agent.result()
	agent.finish()

	team.machine.wantNoFile(filepath.Join(team.machine.repo, "written"))
	team.person.open(team.ProjectURL + "/commands")
	team.person.see("touch written", "echo elsewhere")
}

func TestAHeldCallThatCodexWalksAwayFromWaitsForItsRetry(t *testing.T) {
	t.Parallel()
	team := startTeamWith(t, codex)
	work := team.machine.leaveUncommittedWork(team.machine.repo)
	agent := team.machine.start(codex, team.machine.repo)
	agent.begin(codexScript(`// @exec: {"yield_time_ms": 3000}` + "\n" + `text(await tools.exec_command({cmd: "` + discardChanges + `"}))`))
	team.person.see(discardChanges)
	agent.wantSuccess("Script running")
	agent.finish()

	team.person.see("stopped waiting")
	team.person.click("Allow once")
	team.seeCalls([]string{"Unanswered", discardChanges})
	team.machine.wantFile(work, "uncommitted\n")

	agent = team.machine.start(codex, team.machine.repo)
	agent.shell(discardChanges)
	agent.finish()
	team.machine.wantFile(work, "committed\n")
}
