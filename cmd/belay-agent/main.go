// Command belay-agent connects the coding agents on a machine to a Belay server.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"belay/internal/client/connection"
)

// environment is where a command runs.
type environment struct {
	home connection.Home
	dir  string
	out  io.Writer
}

func (e environment) printf(format string, args ...any) { fmt.Fprintf(e.out, format, args...) }

// exitCode ends the program with a status, after the command has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func main() {
	err := run(os.Args[1:])
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "belay-agent:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	// The hook starts at every tool call, and building the parser would add to each.
	if hook, ok := quickHook(args); ok {
		return hook.Run()
	}
	command, err := parse(args)
	if err != nil {
		return err
	}
	env := environment{out: os.Stdout}
	if env.home, err = connection.UserHome(); err != nil {
		return err
	}
	if env.dir, err = os.Getwd(); err != nil {
		return err
	}
	command.BindTo(context.Background(), (*context.Context)(nil))
	return command.Run(env)
}

// interruptible returns a context that ends when the process is asked to.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
