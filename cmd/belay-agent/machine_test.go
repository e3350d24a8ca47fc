package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/client/connection"
	"belay/internal/client/files"
	"belay/internal/client/repo"
	"belay/internal/client/shipper"
)

// binDir holds the real program, built as it is released.
var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "belay-agent-test-"); err == nil {
		err = build(filepath.Join(binDir, "belay-agent"), ".")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

func build(output, source string) error {
	command := exec.Command("go", "build", "-buildvcs=false", "-o", output, source)
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if text, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, text)
	}
	return nil
}

// machine is a developer's home directory with a git repository in it. Commands
// that are given to the hook are only ever text: nothing runs them.
type machine struct {
	t    testing.TB
	home string
	// root is the repository, and dir the place where the agent works.
	root, dir string
	session   string
	env       []string
}

func newMachine(t testing.TB) machine {
	home := repo.Resolve(t.TempDir())
	m := machine{t: t, home: home, root: filepath.Join(home, "shop"), dir: filepath.Join(home, "shop"), session: "session"}
	m.env = []string{"HOME=" + home, "PATH=" + binDir + string(os.PathListSeparator) + os.Getenv("PATH"), "BELAY_TOKEN_STORE=file"}
	m.put("web/app.js", "one\ntwo\n")
	m.git("init", "-qb", "main")
	m.commit()
	t.Cleanup(m.disconnect)
	return m
}

// disconnect ends the background processes, which last no longer than their connections.
func (m machine) disconnect() {
	found, _ := environment{home: m.state(), dir: m.root}.connections()
	m.must(os.RemoveAll(m.state().Path("repositories")))
	for _, c := range found {
		eventually(m.t, "the background process to end", func() bool { return !shipper.Running(c.Connection) })
	}
}

func (m machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) state() connection.Home { return connection.Home(filepath.Join(m.home, ".belay")) }

func (m machine) connection() *connection.Connection {
	m.t.Helper()
	c, err := m.state().Find("claude-code", m.dir)
	m.must(err)
	return c
}

func (m machine) path(name string) string { return filepath.Join(m.root, name) }

func (m machine) put(name, text string) { m.must(files.Put(m.path(name), text)) }

func (m machine) in(dir string) machine {
	m.dir = m.path(dir)
	return m
}

func (m machine) with(variable string) machine {
	m.env = append(slices.Clip(m.env), variable)
	return m
}

func (m machine) git(args ...string) string {
	m.t.Helper()
	return m.start("", "git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...).wait().exits(0).text
}

func (m machine) commit() {
	m.git("add", "-A")
	m.git("commit", "-qm", "work")
}

// snapshot returns every file under dir, but for git's own.
func (m machine) snapshot(dir string) map[string]string {
	contents := map[string]string{}
	m.must(fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if !strings.Contains(name, ".git/") || strings.HasSuffix(name, "info/exclude") {
			contents[name] = files.Text(filepath.Join(dir, name))
		}
		return nil
	}))
	return contents
}

// process is a program that was started, and its output once it has ended.
type process struct {
	*exec.Cmd
	t      testing.TB
	output bytes.Buffer
	text   string
}

func (m machine) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(m.t.Context(), program, args...)
	command.Dir, command.Env = m.dir, m.env
	return command
}

func (m machine) start(input, program string, args ...string) *process {
	m.t.Helper()
	p := &process{Cmd: m.command(program, args...), t: m.t}
	p.Stdin, p.Stdout, p.Stderr = strings.NewReader(input), &p.output, &p.output
	m.must(p.Start())
	return p
}

func client() string { return filepath.Join(binDir, "belay-agent") }

func (m machine) run(args ...string) *process {
	m.t.Helper()
	return m.start("", client(), args...).wait()
}

func (p *process) wait() *process {
	_ = p.Wait() // tests check the exit code
	p.text = p.output.String()
	return p
}

func (p *process) exits(code int) *process {
	p.t.Helper()
	if got := p.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%v exited with %d, want %d:\n%s", p.Args[1:], got, code, p.text)
	}
	return p
}

func (p *process) says(phrases ...string) {
	p.t.Helper()
	contains(p.t, p.text, phrases...)
}

// answers checks a hook's decision, which is "" for silence, and its reason.
func (p *process) answers(decision string, phrases ...string) {
	p.t.Helper()
	answer := gjson.Get(p.wait().exits(0).text, "hookSpecificOutput")
	if answer.Get("permissionDecision").Str != decision || decision == "" && p.text != "" {
		p.t.Fatalf("the hook said %q, want the decision %q", p.text, decision)
	}
	contains(p.t, answer.Get("permissionDecisionReason").Str, phrases...)
}

func contains(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

// fields are part of a JSON object.
type fields map[string]any

// tool is a call as Claude Code reports it.
func tool(name string, input fields) fields {
	return fields{"tool_name": name, "tool_input": input, "tool_use_id": rand.Text()}
}

func bash(command string) fields { return tool("Bash", fields{"command": command}) }

func (m machine) payload(event string, parts ...fields) string {
	payload := fields{"hook_event_name": event, "session_id": m.session, "cwd": m.dir}
	for _, part := range parts {
		maps.Copy(payload, part)
	}
	text, err := json.Marshal(payload)
	m.must(err)
	return string(text)
}

func (m machine) hook(event string, parts ...fields) *process {
	m.t.Helper()
	return m.start(m.payload(event, parts...), client(), "hook", "claude-code")
}

func (m machine) before(call fields) *process {
	m.t.Helper()
	return m.hook("PreToolUse", call)
}

// installed runs an event's hook as Claude Code would, from its settings.
func (m machine) installed(event string, parts ...fields) *process {
	m.t.Helper()
	line := gjson.Get(files.Text(m.path(".claude/settings.local.json")), "hooks."+event+".@reverse.0.hooks.0.command").Str
	return m.start(m.payload(event, parts...), "sh", "-c", line)
}

// eventually waits for another process, which no injected clock can reach.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	poll, giveUp := time.Tick(5*time.Millisecond), time.After(time.Minute)
	for !done() {
		select {
		case <-poll:
		case <-giveUp:
			t.Fatal("gave up waiting for " + what)
		}
	}
}
