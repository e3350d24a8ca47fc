package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/conversation"
	"belay/internal/client/gate"
	"belay/internal/client/remote"
	"belay/internal/client/repo"
	"belay/internal/client/runner"
	"belay/internal/client/shipper"
	"belay/internal/client/worktree"
)

type runCommand struct {
	Agent      string        `placeholder:"KIND" help:"The agent program, if several are connected here: ${kinds}."`
	Setup      string        `placeholder:"COMMAND" help:"A shell command to run once in each new worktree, such as 'npm ci'."`
	Copy       []string      `placeholder:"PATH" help:"Files to copy from this checkout into each new worktree, such as .env. The runner never commits them."`
	Push       bool          `default:"true" negatable:"" help:"Push a task's branch on leaving it."`
	KeepEnv    []string      `placeholder:"NAME" help:"Secret variables that the agent's shells may have. All others are removed."`
	TimeLimit  time.Duration `default:"1h" help:"How long one attempt may take."`
	Hold       time.Duration `default:"1m" help:"How long a call waits for approval before its task is parked."`
	Worktrees  string        `placeholder:"DIR" type:"path" help:"Where worktrees go. By default below ~/belay-worktrees."`
	UntilEmpty bool          `help:"Exit when no task is ready, instead of waiting."`
	Arguments  []string      `arg:"" optional:"" passthrough:"partial" help:"After --, arguments for the agent program, such as --model NAME."`
}

func (runCommand) Help() string {
	return `For example: belay-agent run --setup 'npm ci' --copy .env

Each task gets a git worktree and a branch of its own, so your checkout stays as it is. Ctrl-C stops the runner and keeps the work.`
}

func (c runCommand) Run(ctx context.Context, env environment) error {
	r, err := c.runner(env)
	if err != nil {
		return err
	}
	if err := gate.Refresh(ctx, r.Connection); err != nil && !remote.Transient(err) {
		return err
	}
	identity, err := r.Connection.Identity()
	if err != nil {
		return err
	}
	traits := r.Program.Traits()
	env.printf("%s works on %s with %s, under the %s profile. Ctrl-C stops it and keeps the work.\n", identity.Agent, identity.Project, traits.Title, identity.Profile.Name)
	if traits.Tried == "" {
		env.printf("The runner has not been tried with %s: watch its first task.\n", traits.Title)
	}
	ctx, stop := interruptible(ctx)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	return r.Run(ctx)
}

// runner checks all that can be checked before a task is taken.
func (c runCommand) runner(env environment) (*runner.Runner, error) {
	switch {
	case c.TimeLimit <= 0:
		return nil, errors.New("--time-limit must be longer than zero, such as 30m")
	case c.Hold < 0 || c.Hold > gate.MaxHold:
		return nil, fmt.Errorf("--hold must be from 0s to %.0fm", gate.MaxHold.Minutes())
	case len(c.Arguments) > 0 && c.Arguments[0] != "--":
		return nil, fmt.Errorf("run takes the tasks in the queue's order, and %q is none of its flags; arguments for the agent program go after two dashes, as in: -- --model NAME", c.Arguments[0])
	case os.Getenv(conversation.AttemptVariable) != "":
		return nil, errors.New("a runner cannot be started by a runner's agent")
	}
	chosen, err := env.connectionOf(c.Agent)
	if err != nil {
		return nil, err
	}
	program := chosen.program
	if _, err := exec.LookPath(program.Traits().Command); err != nil {
		return nil, fmt.Errorf("the command %s is not on your PATH; install %s first", program.Traits().Command, program.Traits().Title)
	}
	r := &runner.Runner{Connection: chosen.Connection, Program: program, Wake: shipper.Start, Out: env.out, Options: runner.Options{
		SetUp: c.Setup, Copy: c.Copy, Push: c.Push, KeepEnv: c.KeepEnv, TimeLimit: c.TimeLimit, Hold: c.Hold, UntilEmpty: c.UntilEmpty, Arguments: afterDashes(c.Arguments),
	}}
	if r.Client.Path, err = os.Executable(); err != nil {
		return nil, err
	}
	if r.Repository, err = c.repository(env, chosen.Repo); err != nil {
		return nil, err
	}
	return r, adapter.Unguarded(program, chosen.Repo)
}

// repository returns nil for a folder without git.
func (c runCommand) repository(env environment, checkout repo.Repo) (*worktree.Repository, error) {
	if checkout.GitDir == "" {
		if c.Setup != "" || len(c.Copy) > 0 || c.Worktrees != "" {
			return nil, errors.New("--setup, --copy and --worktrees are for worktrees, and this folder is no git repository")
		}
		return nil, nil
	}
	folder := cmp.Or(c.Worktrees, worktree.DefaultFolder(filepath.Dir(string(env.home)), checkout))
	if strings.HasPrefix(folder+string(filepath.Separator), string(env.home)+string(filepath.Separator)) {
		return nil, fmt.Errorf("worktrees cannot go in %s, which agents must keep out of", env.home)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	repository := &worktree.Repository{Repo: checkout, Folder: repo.Resolve(folder)}
	_, err := repository.Matching(c.Copy)
	return repository, err
}
