//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"belay/internal/api"
	"belay/internal/costs"
)

// spending is how a program starts a sub-agent, and resumes or forks its last conversation.
type spending struct {
	delegate     func(*agent)
	resume, fork []string
}

func spendingOf(p program) spending {
	with := func(args ...string) []string { return append(slices.Clone(p.headless), args...) }
	switch p.kind {
	case claude.kind:
		task := arguments{"description": "Help", "prompt": helperPrompt, "subagent_type": "general-purpose", "run_in_background": false}
		return spending{delegating("Agent", task), with("--continue"), with("--continue", "--fork-session")}
	case opencode.kind:
		task := arguments{"description": "Help", "prompt": helperPrompt, "subagent_type": "general"}
		return spending{delegating("task", task), with("--continue"), with("--continue", "--fork")}
	case gemini.kind:
		return spending{delegate: func(a *agent) {
			a.begin(newCall("invoke_agent", arguments{"agent_name": "generalist", "prompt": "Help out."}))
			a.begin(newCall("complete_task", arguments{"result": arguments{"response": "Helped."}}))
		}, resume: with("--resume", "latest")}
	}
	task := arguments{"task_name": "help", "message": helperPrompt, "fork_turns": "none"}
	return spending{delegate: delegating("collaboration/spawn_agent", task), resume: []string{"codex", "exec", "--sandbox", "danger-full-access", "resume", "--last", prompt}}
}

// delegating starts a sub-agent that makes no tool call for a hook to see.
func delegating(tool string, task arguments) func(*agent) {
	return func(a *agent) {
		a.begin(newCall(tool, task))
		a.wantSuccess()
		eventually(a.t, func() error {
			if !slices.ContainsFunc(a.model.received(), isHelpers) {
				return errors.New("no sub-agent has asked the model")
			}
			return nil
		})
	}
}

func TestTotalsEqualWhatTheModelServed(t *testing.T) {
	withEachProgram(t, func(t *testing.T, p program) {
		team, how := startTeamWith(t, p), spendingOf(p)
		team.server.createTask(team.APIToken, "Greet the customer")
		team.person.open(team.ProjectURL + "/costs")
		team.person.fill("Live tokens for one task", "200")
		team.person.click("Save budget")
		team.person.see("Budget saved")

		agent := team.machine.start(p, team.machine.repo)
		agent.belay("next_task", arguments{})
		how.delegate(agent)
		agent.shell("true")
		must(t, contains(agent.belay("report", arguments{"summary": "Greeted."}), "over its budget"))
		agent.belay("report", arguments{"summary": "A helper was needed."})
		agent.finish()
		served := agent.model.used()
		// The reply that asks for the task and the two after the report are outside it. All replies are alike.
		inTask := sumOf(served).Beyond(sumOf(slices.Concat(served[len(served)-2:], served[len(served)-1:])))

		for _, again := range [][]string{how.resume, how.fork} {
			if p.headless = again; again == nil {
				continue
			}
			agent = team.machine.start(p, team.machine.repo)
			agent.finish()
			must(t, contains(strings.Join(agent.model.received(), ""), "A helper was needed."))
			served = append(served, agent.model.used()...)
		}

		want := sumOf(served)
		team.person.open(team.ProjectURL + "/costs?period=month")
		team.person.see(
			fmt.Sprintf("%s in · %s out", costs.Grouped(want.Input), costs.Grouped(want.Output)),
			fmt.Sprintf("%s read · %s written", costs.Grouped(want.CacheRead), costs.Grouped(want.CacheWrite)),
			"No price for "+served[len(served)-1].model, // which is said only of a metered agent
		)
		team.person.look("costs")
		team.person.click("Greet the customer")
		team.person.see("has used "+costs.Grouped(inTask.Live())+" live tokens", "cache "+costs.Grouped(inTask.Cache()), "A helper was needed.")
	})
}

// sumOf leaves out requests for a title, of which no program keeps the tokens.
func sumOf(served []usage) (sum api.Tokens) {
	for _, u := range served {
		if !u.side {
			sum = sum.Plus(api.Tokens{Input: u.input, Output: u.output, CacheRead: u.cacheRead, CacheWrite: u.cacheWrite})
		}
	}
	return sum
}
