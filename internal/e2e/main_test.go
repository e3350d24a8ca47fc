//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// binariesVariable names the folder of the built programs. It is set only
// inside the namespaces.
const binariesVariable = "BELAY_E2E_BINARIES"

var binaries = os.Getenv(binariesVariable)

func TestMain(m *testing.M) {
	if binaries == "" {
		exitOn(buildAndIsolate())
		return
	}
	exitOn(passThrough(exec.Command("ip", "link", "set", "lo", "up")))
	m.Run()
}

// buildAndIsolate builds the programs while modules can still be fetched, then
// runs the tests again as the first process of new namespaces.
func buildAndIsolate() error {
	for _, tool := range []string{"curl", "git", "ip", "unshare", "chromium", "node", "claude", "codex", "opencode", "gemini", "caddy", "sqlite3"} {
		if _, err := exec.LookPath(tool); err != nil {
			return fmt.Errorf("%w; .ci/run shows how to install it", err)
		}
	}
	dir, err := os.MkdirTemp("", "belay-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := passThrough(exec.Command("go", "build", "-o", dir, "belay", "belay/cmd/belay-agent")); err != nil {
		return err
	}
	litestream, err := exec.Command("go", "tool", "-n", "litestream").Output()
	if err != nil {
		return fmt.Errorf("build Litestream: %w", err)
	}
	if err := os.Symlink(strings.TrimSpace(string(litestream)), filepath.Join(dir, "litestream")); err != nil {
		return err
	}

	namespaces := []string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if os.Geteuid() != 0 {
		namespaces = append(namespaces, "--map-root-user")
	}
	tests := exec.Command("unshare", append(namespaces, os.Args...)...)
	tests.Env = append(os.Environ(), binariesVariable+"="+dir)
	tests.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return passThrough(tests)
}

func passThrough(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd.Args[0], err)
	}
	return nil
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
