//go:build unix

package process

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"belay/internal/client/files"
)

const shell, shellFlag = "/bin/sh", "-c"

func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func terminate(pid int) error { return syscall.Kill(-pid, syscall.SIGTERM) }

// EndLeftovers kills what a program that has exited left running: its process
// group and, on Linux, whatever inherited the mark, a NAME=VALUE of its environment.
func EndLeftovers(cmd *exec.Cmd, mark string) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the group is usually gone
	for _, dir := range files.List("/proc") {
		pid, err := strconv.Atoi(filepath.Base(dir))
		if err == nil && slices.Contains(strings.Split(files.Text(filepath.Join(dir, "environ")), "\x00"), mark) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}
