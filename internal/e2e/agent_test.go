//go:build e2e

package e2e

import (
	"testing"
	"time"

	"belay/internal/client/config"
)

// agent is a real coding agent at work, which does what the test tells its model.
type agent struct {
	t       *testing.T
	program program
	model   *model
	process *process
}

// start starts a program headless in dir, with a model of its own.
func (m *machine) start(p program, dir string) *agent {
	m.t.Helper()
	model := startModel(m.t)
	cmd := m.command(dir, p.headless[0], p.headless[1:]...)
	cmd.Env = append(cmd.Env, p.pointAt(m, model.url)...)
	return &agent{t: m.t, program: p, model: model, process: start(m.t, cmd)}
}

func (m *machine) startClaude(dir string) *agent {
	m.t.Helper()
	return m.start(claude, dir)
}

// arguments are a tool's input.
type arguments map[string]any

func newCall(tool string, input arguments) toolCall {
	return toolCall{tool, []byte(config.Marshal(input))}
}

// begin makes a call and returns at once, so that the test can act while it is held.
func (a *agent) begin(call toolCall) {
	a.t.Helper()
	select {
	case a.model.calls <- call:
	case <-a.process.exited:
		a.t.Fatalf("the agent ended (%v) before %s", a.process.err, call)
	case <-time.After(patience):
		a.t.Fatalf("the agent did not come back to its model before %s", call)
	}
}

func (a *agent) beginShell(command string) {
	a.t.Helper()
	a.begin(newCall(a.program.shellTool, arguments{a.program.shellArgument: command}))
}

func (a *agent) beginBelay(tool string, input arguments) {
	a.t.Helper()
	a.begin(newCall(a.program.belayTools+tool, input))
}

// result waits for the end of the call that was begun.
func (a *agent) result() toolResult {
	a.t.Helper()
	select {
	case result := <-a.model.results:
		return result
	case <-a.process.exited:
		a.t.Fatalf("the agent ended (%v) in the middle of a call", a.process.err)
	case <-time.After(patience):
		a.t.Fatal("the agent's call did not end")
	}
	return toolResult{}
}

// wantSuccess waits for the call to succeed with all the words, and returns its text.
func (a *agent) wantSuccess(words ...string) string {
	a.t.Helper()
	result := a.result()
	if result.failed {
		a.t.Fatalf("the call failed: %s", result.text)
	}
	must(a.t, contains(result.text, words...))
	return result.text
}

// wantRefusal waits for the call to fail with all the words.
func (a *agent) wantRefusal(words ...string) {
	a.t.Helper()
	result := a.result()
	if !result.failed {
		a.t.Fatalf("the call succeeded: %s", result.text)
	}
	must(a.t, contains(result.text, words...))
}

// shell runs a command that must succeed, and returns its output.
func (a *agent) shell(command string) string {
	a.t.Helper()
	a.beginShell(command)
	return a.wantSuccess()
}

// belay calls one of Belay's tools, which must succeed, and returns its reply.
func (a *agent) belay(tool string, input arguments) string {
	a.t.Helper()
	a.beginBelay(tool, input)
	return a.wantSuccess()
}

// finish ends the agent's turn and waits for it to exit.
func (a *agent) finish() {
	a.t.Helper()
	a.begin(toolCall{})
	a.process.wait()
}
