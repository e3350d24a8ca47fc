// Package process starts programs that nobody attends: they have no terminal to
// prompt on, Ctrl-C does not reach them, and they end with all that they started.
package process

import (
	"context"
	"os/exec"
	"time"
)

// grace is how long a program that was asked to end may take.
const grace = 3 * time.Second

// Command prepares a program in dir, which is ended when ctx is.
func Command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = dir, apart(), grace
	cmd.Cancel = func() error { return terminate(cmd.Process.Pid) }
	return cmd
}

// Shell is Command for a line that a person wrote.
func Shell(ctx context.Context, dir, line string) *exec.Cmd {
	return Command(ctx, dir, shell, shellFlag, line)
}
