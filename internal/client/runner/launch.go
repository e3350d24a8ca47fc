package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/conversation"
	"belay/internal/client/files"
	"belay/internal/client/process"
)

const (
	lookEvery = 100 * time.Millisecond
	// hookDue is how long an agent program may take to start its hook.
	hookDue = 2 * time.Minute
	// farewell is how long an agent may take to end its turn once the attempt is over.
	farewell = 15 * time.Second
)

// launch runs the agent program in root until it exits or must be ended.
func (a *attempt) launch(ctx context.Context, root string, notes []string) (outcome conversation.Outcome, err error) {
	shared, err := a.conversation.Publish(a.task, root, a.Hold)
	if err != nil {
		return outcome, machineFault{err}
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	job := adapter.Job{Client: a.Client, Attempt: conversation.AttemptVariable + "=" + shared.ID, Resume: a.takeSession(), Extra: a.Arguments}
	cmd, err := a.command(ctx, root, job)
	if err != nil {
		return outcome, machineFault{err}
	}
	watch := &watcher{attempt: a, shared: shared, end: end}
	var complaints tail
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(a.prompt(job.Resume != "", notes)), watch, &complaints
	if err := cmd.Start(); err != nil {
		return outcome, machineFault{err}
	}
	exit := watch.until(cmd.Wait)
	process.EndLeftovers(cmd, job.Attempt)

	if outcome, err = shared.Outcome(); err != nil || errors.Is(context.Cause(ctx), errUnguarded) {
		return conversation.Outcome{}, cmp.Or(err, errUnguarded)
	}
	if outcome == (conversation.Outcome{}) {
		failure := watch.failure(exit, complaints.String())
		if failure.isSignedOut() {
			return outcome, fmt.Errorf("%w: %s", errSignedOut, oneLine(failure.words, longestLine))
		}
		return outcome, failure
	}
	if session, _ := shared.Session(); outcome.Release != nil && outcome.Release.Parked {
		_ = files.Put(a.sessionPath(a.task.Key), session) // or the next attempt starts afresh
	}
	return outcome, nil
}

func (a *attempt) command(ctx context.Context, root string, job adapter.Job) (*exec.Cmd, error) {
	cmd := process.Command(ctx, root, a.Program.Traits().Command)
	env, hidden := environment(cmd.Environ(), a.KeepEnv, a.Program.Keys())
	job.Hidden, job.Unset = hidden, a.conversation.Path("unset.sh")
	args, more := a.Program.Launch(job)
	cmd.Args, cmd.Env = append(cmd.Args, args...), slices.Concat(env, more, []string{job.Attempt})
	return cmd, files.Put(job.Unset, "unset "+strings.Join(append(hidden, "BELAY_TOKEN"), " ")+"\n")
}

// takeSession returns, once, the session in which the task was parked.
func (a *attempt) takeSession() string {
	defer a.forgetSession(a.task.Key)
	return files.Text(a.sessionPath(a.task.Key))
}

func (r *Runner) forgetSession(task string) { _ = files.Remove(r.sessionPath(task)) } // at worst it is resumed again

func (r *Runner) sessionPath(task string) string {
	return filepath.Join(r.Connection.Path("parked"), files.Name(task))
}
