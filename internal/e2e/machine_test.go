//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// machine is a teammate's computer: an empty home with belay-agent installed
// and one git repository.
type machine struct {
	t    *testing.T
	home string
	// repo is the checkout, at ~/shop.
	repo string
	// client is where belay-agent is installed.
	client string
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	home := t.TempDir()
	m := &machine{t: t, home: home, repo: filepath.Join(home, "shop"), client: filepath.Join(home, "bin", "belay-agent")}
	t.Cleanup(m.switchOff)
	m.write(filepath.Join(home, ".gitconfig"), "[user]\nname = Owner\nemail = "+ownerEmail+"\n")
	must(t, os.Mkdir(filepath.Dir(m.client), 0o755))
	must(t, os.Link(filepath.Join(binaries, "belay-agent"), m.client))

	m.write(filepath.Join(m.repo, "README.md"), "# Shop\n")
	m.write(filepath.Join(m.repo, "src", "cart.txt"), "committed\n")
	m.git("init", "--initial-branch", "main")
	m.git("add", ".")
	m.git("commit", "--message", "Start the shop")
	return m
}

// command prepares a program in dir, with nothing of the tests' environment.
func (m *machine) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = []string{"HOME=" + m.home, "SHELL=/bin/bash", "PATH=" + filepath.Dir(m.client) + ":" + nodeDir() + ":/usr/bin:/bin"}
	return cmd
}

// nodeDir is where Node.js is, which starts Codex and Gemini CLI.
func nodeDir() string {
	node, _ := exec.LookPath("node") // checked before any test runs
	return filepath.Dir(node)
}

func (m *machine) git(args ...string) {
	m.t.Helper()
	run(m.t, m.command(m.repo, "git", args...))
}

// connect runs belay-agent init for Claude Code.
func (m *machine) connect(url, token string) {
	m.t.Helper()
	m.connectAs(claude, url, token)
}

func (m *machine) connectAs(p program, url, token string) {
	m.t.Helper()
	cmd := m.command(m.repo, m.client, "init", "--url", url, "--agent", p.kind)
	cmd.Env = append(cmd.Env, "BELAY_TOKEN="+token)
	run(m.t, cmd)
}

func (m *machine) write(path, content string) {
	m.t.Helper()
	must(m.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(m.t, os.WriteFile(path, []byte(content), 0o644))
}

func (m *machine) wantFile(path, want string) {
	m.t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		m.t.Fatalf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func (m *machine) wantNoFile(path string) {
	m.t.Helper()
	if _, err := os.Lstat(path); !os.IsNotExist(err) {
		m.t.Fatalf("%s should not exist (%v)", path, err)
	}
}

// switchOff ends whatever still runs with this home, such as the client's
// background process. /proc lists the tests' own processes only.
func (m *machine) switchOff() {
	eventually(m.t, func() (stillRunning error) {
		entries, err := os.ReadDir("/proc")
		must(m.t, err)
		for _, entry := range entries {
			pid, err := strconv.Atoi(entry.Name())
			environment, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "environ")) // empty once it has ended
			if err == nil && slices.Contains(strings.Split(string(environment), "\x00"), "HOME="+m.home) {
				_ = syscall.Kill(pid, syscall.SIGKILL) // checked by the next round
				stillRunning = fmt.Errorf("process %d is still running", pid)
			}
		}
		return stillRunning
	})
}
