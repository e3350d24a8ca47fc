package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/syntax"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/call"
	"belay/internal/client/gate"
	"belay/internal/client/repo"
	"belay/internal/client/shipper"
	"belay/internal/client/terminal"
	"belay/internal/guard"
)

// The codes that shells give to a command that may not run, and to one that is not there.
const (
	refused  exitCode = 126
	notFound exitCode = 127
)

type execCommand struct {
	Agent   string   `placeholder:"KIND" help:"Whose connection to use, if the repository has several: ${kinds}."`
	Command []string `arg:"" optional:"" passthrough:"partial" help:"The command, after --. A single argument is a line for sh, with any pipes and redirects."`
}

func (execCommand) Help() string {
	return `For example: belay-agent exec -- git push --force

It waits for a person if the command needs approval, and exits with the command's own code, or with 126 if it is refused. Where the repository is not connected, it applies the Standard profile and refuses what that would ask about.`
}

func (e execCommand) Run(ctx context.Context, env environment) error {
	words, line, err := e.words()
	if err != nil {
		return err
	}
	g, err := e.gate(env)
	if err != nil {
		return refuse(err.Error())
	}
	dir := repo.Resolve(env.dir)
	event := adapter.Event{
		Moment: adapter.BeforeTool, Session: rand.Text(), Dir: dir,
		Call: call.Call{Call: guard.Call{Kind: guard.Shell, Tool: "exec", Dir: dir, Command: line}},
	}
	// A script or a container may end with this command, so the log is given time to arrive.
	defer g.Handle(ctx, adapter.Event{Moment: adapter.SessionEnd, Session: event.Session, Dir: dir})
	if answer := g.Handle(ctx, event); answer.Verdict != "" && answer.Verdict != guard.Allow {
		return refuse(answer.Reason)
	}

	code := execute(words)
	event.Moment, event.Endings = adapter.AfterTool, []adapter.Ending{adapter.Exited(event.CallID, int(code))}
	if warning := g.Handle(ctx, event).Warning; warning != "" {
		fmt.Fprintln(os.Stderr, warning)
	}
	return code
}

func refuse(reason string) exitCode {
	fmt.Fprintln(os.Stderr, "belay-agent:", terminal.Visible(reason))
	return refused
}

// words returns what to start, and the line that means just that to the guard.
func (e execCommand) words() (words []string, line string, err error) {
	switch words, err = commandWords(e.Command); len(words) {
	case 0:
		return nil, "", err
	case 1:
		return []string{"sh", "-c", words[0]}, words[0], nil
	}
	quoted := slices.Clone(words)
	for i, word := range words {
		if i > 0 && word != "" && strings.Trim(word, plainCharacters) == "" {
			continue // the library would also quote the = of --flag=value
		}
		if quoted[i], err = syntax.Quote(word, syntax.LangBash); err != nil {
			return nil, "", fmt.Errorf("quote %q: %w", word, err)
		}
	}
	return words, strings.Join(quoted, " "), nil
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_=./:"

func (e execCommand) gate(env environment) (gate.Gate, error) {
	g := gate.Gate{Home: env.home, Program: programs[0], Hold: gate.MaxHold, Outage: outage, Wake: shipper.Start, Waiting: interruptible}
	g.Pending = func(request api.Approval) {
		fmt.Fprintln(os.Stderr, "belay-agent: waiting for a person's approval at", terminal.Visible(request.URL))
	}
	if e.Agent != "" {
		chosen, err := env.connectionOf(e.Agent)
		g.Scope, g.Program = gate.Connected, chosen.program
		return g, err
	}
	found, err := env.connections()
	if len(found) > 0 {
		g.Program = found[0].program
	}
	return g, err
}

// execute runs a program in the foreground, and outlives it to log how it ended.
func execute(words []string) exitCode {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)

	command := exec.Command(words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Start(); err != nil {
		if code := refuse(err.Error()); !errors.Is(err, exec.ErrNotFound) && !errors.Is(err, fs.ErrNotExist) {
			return code
		}
		return notFound
	}
	go func() {
		for received := range signals {
			if received != os.Interrupt { // a terminal sends Ctrl-C to the command itself
				_ = command.Process.Signal(received) // it may have ended
			}
		}
	}()
	_ = command.Wait() // the state tells
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return exitCode(128 + int(status.Signal()))
	}
	return exitCode(command.ProcessState.ExitCode())
}
