package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"belay/internal/api"
	"belay/internal/apptest"
	"belay/internal/client/conversation"
	"belay/internal/client/files"
)

// standIn takes Claude Code's place on the PATH. It says how it was started, and
// runs the line that the test sends; the test makes the agent's calls itself.
// internal/e2e runs the real programs.
const standIn = `#!/bin/sh
[ "$1" != auth ] || exit 1 # the client asks how it is billed
cat > "$HOME/prompt"
printf '%s\n' "$BELAY_ATTEMPT" "$PWD" $$ "$*" > "$HOME/starting" && mv "$HOME/starting" "$HOME/started"
until [ -e "$HOME/last" ]; do sleep 0.02; done
last=$(cat "$HOME/last"); rm "$HOME/last"; eval "$last"
`

// runnerProcess is belay-agent run.
type runnerProcess struct {
	*process
	m      machine
	screen *apptest.Output
}

func (m machine) startRunner(flags ...string) runnerProcess {
	m.t.Helper()
	programs := filepath.Join(m.home, "programs")
	m.must(files.Replace(filepath.Join(programs, "claude"), []byte(standIn), 0o755))
	command := m.with("PATH="+programs+":"+binDir+":"+os.Getenv("PATH")).command(client(), append([]string{"run"}, flags...)...)
	r := runnerProcess{&process{Cmd: command, t: m.t}, m, &apptest.Output{}}
	r.Stdout, r.Stderr = r.screen, r.screen
	r.Cancel = func() error { return r.Process.Signal(os.Interrupt) }
	m.must(r.Start())
	m.t.Cleanup(func() {
		if r.wait(); m.t.Failed() {
			m.t.Logf("the runner printed:\n%s", r.screen)
		}
	})
	return r
}

func (r runnerProcess) shows(phrase string) {
	r.t.Helper()
	eventually(r.t, "the runner to say "+phrase, func() bool { return strings.Contains(r.screen.String(), phrase) })
}

func (r runnerProcess) ends(code int, phrase string) {
	r.t.Helper()
	r.shows(phrase)
	r.wait().exits(code)
}

// launched is an agent program that a runner has started.
type launched struct {
	machine
	prompt, arguments string
	pid               int
}

// nextSilent waits for an agent program, whose hook has not run.
func (r runnerProcess) nextSilent() launched {
	r.t.Helper()
	started := filepath.Join(r.m.home, "started")
	eventually(r.t, "an agent program to start", func() bool { return files.Exists(started) })
	lines := strings.Split(files.Text(started), "\n")
	r.m.must(os.Remove(started))
	a := launched{machine: r.m.with(conversation.AttemptVariable + "=" + lines[0]), prompt: files.Text(filepath.Join(r.m.home, "prompt")), arguments: lines[3]}
	a.root, a.dir, a.session = lines[1], lines[1], "session-"+lines[0]
	a.pid, _ = strconv.Atoi(lines[2])
	return a
}

func (r runnerProcess) next() launched {
	r.t.Helper()
	a := r.nextSilent()
	a.hook("SessionStart").answers("")
	return a
}

// exit ends the program with a line of shell.
func (a launched) exit(line string) {
	a.must(files.Replace(filepath.Join(a.home, "last"), []byte(line), files.Private))
}

func (a launched) report(summary string) {
	a.t.Helper()
	a.startMCP().use("report", fields{"summary": summary}, false, []string{"End your turn"})
	a.exit("exit")
}

func (a launched) awaitEnd() {
	a.t.Helper()
	eventually(a.t, "the agent program to end", func() bool { return syscall.Kill(a.pid, 0) != nil })
}

func (w *world) file(task api.NewTask) string {
	w.t.Helper()
	return apptest.Decode[api.Task](w.server.Client(w.server.APIToken).Post("/tasks", task)).Key
}

func (w *world) makeReadOnly(key string) {
	w.server.Client(w.server.APIToken).Call("PATCH", "/tasks/"+key, api.TaskEdit{ReadOnly: new(true)}).OK()
}

// reaches waits until a task has a status, and returns it with all its messages.
func (w *world) reaches(key string, status api.Status) (task api.Task, messages string) {
	w.t.Helper()
	eventually(w.t, key+" to be "+string(status), func() bool {
		task = w.task(key)
		return task.Status == status
	})
	for _, message := range task.Messages {
		messages += message.Body + "\n"
	}
	return task, messages
}

// withOrigin gives the repository a remote, and returns that.
func (m machine) withOrigin() machine {
	origin := m
	origin.dir = filepath.Join(m.home, "origin.git")
	m.git("clone", "-q", "--bare", ".", origin.dir)
	m.git("remote", "add", "origin", origin.dir)
	return origin
}

// colleague returns another machine with a clone of origin, connected as another agent.
func (w *world) colleague(origin machine) machine {
	other := newMachine(w.t)
	other.must(os.RemoveAll(other.root))
	origin.git("clone", "-q", "--single-branch", ".", other.root)
	token := w.server.Setup(apptest.OwnerEmail, "Acme", "Shop").AgentToken
	other.with("BELAY_TOKEN="+token).run("init", "--url", w.relay.url, "--agent", "claude-code").exits(0)
	return other
}
