package runner

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/call"
	"belay/internal/client/conversation"
	"belay/internal/client/gate"
	"belay/internal/client/process"
	"belay/internal/client/repo"
	"belay/internal/client/worktree"
	"belay/internal/guard"
)

// networkLimit bounds a fetch or a push.
const networkLimit = 10 * time.Minute

// work prepares the place for the task, and has the agent work there.
func (a *attempt) work(ctx context.Context) (conversation.Outcome, error) {
	if a.Repository == nil {
		if len(a.task.Folders) == 0 && !a.task.ReadOnly {
			return conversation.Outcome{}, errNeedsLimit
		}
		return a.launch(ctx, a.Connection.Repo.Root, nil)
	}
	base, err := a.fetch(ctx)
	if err != nil {
		return conversation.Outcome{}, machineFault{err}
	}
	if a.worktree, err = a.Repository.Open(ctx, a.task.Key, base); err != nil {
		return conversation.Outcome{}, err
	}
	a.say(a.task.Key, "Working in %s, on the branch %s.", a.worktree.Dir, a.worktree.Branch)
	// Earlier work may be on another branch, if it was not a runner's.
	branches := slices.Concat([]string{a.worktree.Branch}, []string{a.task.Branch}, a.task.BuildsOn)
	notes, err := a.worktree.Include(ctx, slices.DeleteFunc(slices.Compact(branches), func(branch string) bool { return branch == "" })...)
	if err == nil { // the branch may hold other settings than the main checkout
		err = adapter.Unguarded(a.Program, repo.Find(a.worktree.Dir))
	}
	if err == nil {
		err = a.worktree.Prepare(ctx, a.Copy, func() error { return a.setUp(ctx) })
	}
	if err != nil {
		return conversation.Outcome{}, err
	}
	for _, note := range notes {
		a.say(a.task.Key, "%s", note)
	}
	return a.launch(ctx, a.worktree.Dir, notes)
}

func (r *Runner) fetch(ctx context.Context) (worktree.Base, error) {
	ctx, cancel := context.WithTimeout(ctx, networkLimit)
	defer cancel()
	return r.Repository.Fetch(ctx)
}

// setUp runs without secrets, as the agent's shells do: on rework it may run
// scripts that an agent wrote.
func (a *attempt) setUp(ctx context.Context) error {
	if a.SetUp == "" {
		return nil
	}
	a.say(a.task.Key, "Setting up: %s", a.SetUp)
	cmd := process.Shell(ctx, a.worktree.Dir, a.SetUp)
	var output tail
	cmd.Env, _ = environment(cmd.Environ(), a.KeepEnv, nil)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) { // it may leave a server running
		return fmt.Errorf("the set-up command failed (%w):\n%s", err, output.String())
	}
	return nil
}

// save commits and pushes what the agent left. It returns the branch if that has
// any work, and a remark for the task if the work is not where people expect it.
func (a *attempt) save(ctx context.Context) (branch, remark string) {
	if a.worktree == nil {
		return "", ""
	}
	defer a.worktree.Close()
	ctx, cancel := context.WithTimeout(ctx, networkLimit)
	defer cancel()
	if err := a.worktree.Commit(ctx, a.task.Key+": "+a.task.Title); err != nil {
		a.say(a.task.Key, "The work could not be committed, and stays in %s: %v", a.worktree.Dir, err)
		return "", "The work could not be committed, and is only in its worktree on the runner's machine.\n\n" + gate.Indent(err.Error())
	}
	if !a.worktree.HasWork(ctx) {
		return "", ""
	}
	switch isPushed, err := a.push(ctx); {
	case err != nil:
		a.say(a.task.Key, "The branch %s could not be pushed: %v", a.worktree.Branch, err)
		remark = "The branch could not be pushed, and is only on the runner's machine.\n\n" + gate.Indent(err.Error())
	case isPushed:
		a.say(a.task.Key, "Pushed %s.", a.worktree.Branch)
	default:
		a.say(a.task.Key, "Committed on %s, which is not pushed.", a.worktree.Branch)
	}
	return a.worktree.Branch, remark
}

// push keeps to the profile's protected branches, as the agent must.
func (a *attempt) push(ctx context.Context) (isPushed bool, err error) {
	if !a.Push {
		return false, nil
	}
	identity, err := a.Connection.Identity()
	if err != nil {
		return false, err
	}
	push := call.Call{Call: guard.Call{Kind: guard.Shell, Dir: a.worktree.Dir, Command: "git push origin " + a.worktree.Branch}}
	branchesOnly := guard.Profile{Level: guard.Full, ProtectedBranches: identity.Profile.ProtectedBranches}
	if judged := call.Judge(push, branchesOnly, a.worktree.Dir); judged.Rule == guard.ProfileList {
		return false, fmt.Errorf("the trust profile protects the branch %s", a.worktree.Branch)
	}
	return a.worktree.Push(ctx)
}
