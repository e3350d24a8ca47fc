//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Both tests start from a fresh clone, so they see what is committed.

func TestTheReleaseArchivesDoTheMainJob(t *testing.T) {
	clone, archives, installed := freshClone(t), t.TempDir(), t.TempDir()
	runIn(t, clone, "bash", ".ci/release", archives, runtime.GOOS+"/"+runtime.GOARCH)
	must(t, os.RemoveAll(clone))

	runIn(t, archives, "sha256sum", "--check", "SHA256SUMS")
	packed, err := filepath.Glob(filepath.Join(archives, "*.tar.gz"))
	must(t, err)
	for _, archive := range packed {
		runIn(t, installed, "tar", "--extract", "--strip-components", "1", "--file", archive)
	}
	doTheMainJobWith(t, installed)
}

func TestGoInstallDoesTheMainJob(t *testing.T) {
	clone, installed := freshClone(t), t.TempDir()
	runIn(t, clone, "env", "GOBIN="+installed, "go", "install", ".", "./cmd/belay-agent")
	must(t, os.RemoveAll(clone))
	doTheMainJobWith(t, installed)
}

func freshClone(t *testing.T) string {
	t.Helper()
	clone := t.TempDir()
	runIn(t, "../..", "git", "clone", "--quiet", ".", clone)
	return clone
}

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return run(t, cmd)
}

// doTheMainJobWith runs that test on the programs in a folder, away from the
// checkout and in a network of its own.
func doTheMainJobWith(t *testing.T, installed string) {
	t.Helper()
	const test = "TestTheMainJob/claude-code"
	printed := runIn(t, t.TempDir(), "env", binariesVariable+"="+installed, "unshare", "--net", os.Args[0], "-test.v", "-test.run", "^"+test)
	if !strings.Contains(printed, "--- PASS: "+test) {
		t.Fatal(printed)
	}
}
