// Command belay-agent connects the coding agents on a machine to a Belay server.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"belay/internal/client/connection"
	"belay/internal/version"
)

const description = `Connects the coding agents on this machine to Belay: it guards their tool calls, holds risky ones for a person, logs what they run and gives them the team's tasks.

Start in a repository with the lines that the project's Agents page shows.`

type commandLine struct {
	Init      initCommand      `cmd:"" help:"Connect this repository to a project."`
	Status    statusCommand    `cmd:"" help:"Show this repository's connection, and whether all is well."`
	Doctor    doctorCommand    `cmd:"" help:"Prove that the hook as installed blocks, and say how to mend what is wrong."`
	Exec      execCommand      `cmd:"" help:"Guard, run and log one command, for anything that has no hooks."`
	Run       runCommand       `cmd:"" help:"Work the queue unattended: wait for a task, start the agent program on it, and repeat."`
	Rewind    rewindCommand    `cmd:"" help:"List a task's checkpoints, and put its files back."`
	Check     checkCommand     `cmd:"" help:"Say what the guard makes of a command, without running it."`
	Show      showCommand      `cmd:"" help:"Print a held change, whose content never leaves this machine."`
	Uninstall uninstallCommand `cmd:"" help:"Disconnect this repository and take out what init wrote."`

	Hook hookCommand `cmd:"" group:"Started by the agent program:" help:"Answer one hook event, read from standard input."`
	MCP  mcpCommand  `cmd:"" group:"Started by the agent program:" name:"mcp" help:"Offer Belay's tools over standard input and output."`
	Ship shipCommand `cmd:"" hidden:""`

	Version kong.VersionFlag `help:"Print the version."`
}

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
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser, err := kong.New(&commandLine{},
		kong.Name("belay-agent"), kong.Description(description),
		kong.Vars{"version": version.String(), "kinds": strings.Join(kinds(), ", ")},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}))
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		// 2 is the usual code for this, and the one that makes a mistyped hook block.
		fmt.Fprintf(os.Stderr, "belay-agent: %v\nSee belay-agent --help.\n", err)
		return exitCode(2)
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
