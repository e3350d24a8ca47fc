//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

const silentHook = "took a task while its hook was silent"

func TestDoctorFindsEachProgramWell(t *testing.T) {
	withEachProgram(t, func(t *testing.T, p program) {
		server, machine := startServer(t), newMachine(t)
		machine.connectAs(p, server.url, server.setup().AgentToken)
		doctor := machine.command(machine.repo, machine.client, "doctor")
		doctor.Env = append(doctor.Env, p.pointAt(machine, server.url)...)
		doctor.Env = append(doctor.Env, "PATH="+filepath.Dir(machine.client)+":"+os.Getenv("PATH"))
		printed := run(t, doctor)
		must(t, contains(printed, "refused a forbidden command", ", which Belay is tested with"))
	})
}

func TestTheAgentsPageWarnsUntilTheHookIsBack(t *testing.T) {
	t.Parallel()
	team := startTeamWith(t, codex)
	team.server.createTask(team.APIToken, "Greet the customer")
	team.person.open(team.ProjectURL + "/agents")
	takeTask := func(p program) {
		agent := team.machine.start(p, team.machine.repo)
		agent.belay("next_task", arguments{})
		agent.finish()
	}

	unhooked := codex
	unhooked.headless = []string{"codex", "exec", "--disable", "hooks", prompt}
	takeTask(unhooked)
	team.person.see(silentHook, "belay-agent doctor")
	team.person.look("silent-hook")
	takeTask(codex)
	team.person.seeNo(silentHook)
}
