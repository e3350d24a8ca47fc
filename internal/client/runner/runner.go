// Package runner works the queue unattended: it waits for a task, starts an agent
// program on it in a worktree of its own, delivers what came of that, and repeats.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/conversation"
	"belay/internal/client/remote"
	"belay/internal/client/worktree"
)

const (
	// Failures in a row are spaced out, since they may all have one cause.
	firstBackOff   = time.Second
	longestBackOff = 5 * time.Minute
	outagePause    = 2 * time.Second
	// lastTry is the failure in a row after which UntilEmpty waits for a remote no longer.
	lastTry = 3
	// claimPatience outlasts a restart of the server between a claim and its reply.
	claimPatience = 15 * time.Second
)

// Options are what a person chooses about a runner.
type Options struct {
	// SetUp is a shell command for each new worktree, and Copy the files to put there first.
	SetUp string
	Copy  []string
	Push  bool
	// KeepEnv names the secret variables that shells may have.
	KeepEnv []string
	// TimeLimit bounds an attempt, and Hold the wait for an approval before parking.
	TimeLimit, Hold time.Duration
	// UntilEmpty ends the runner when it would otherwise wait.
	UntilEmpty bool
	// Arguments are passed on to the agent program.
	Arguments []string
}

// Runner works for one connection.
type Runner struct {
	Options
	Connection *connection.Connection
	Program    adapter.Program
	Client     adapter.Client
	// Repository is nil for a folder without git.
	Repository *worktree.Repository
	// Wake starts the connection's background process if it is not running.
	Wake func(*connection.Connection) error
	Out  io.Writer

	server *remote.Client
	// failures and limits count the attempts in a row that ended so.
	failures, limits int
	// kept has the finished tasks whose worktree was said to stay.
	kept map[string]bool
}

// Run works until ctx ends, or something is wrong that a person must mend.
func (r *Runner) Run(ctx context.Context) (err error) {
	if r.server, err = r.Connection.Dial(); err != nil {
		return err
	}
	if r.Repository != nil && r.Repository.IsUnborn(ctx) {
		if _, err := r.fetch(ctx); needsPerson(err) {
			return err
		}
	}
	r.kept = map[string]bool{}
	for err == nil {
		var isReady bool
		if isReady, err = r.awaitTask(ctx); !isReady {
			break
		}
		if err = r.takeTask(ctx); err == nil && r.failures > 0 {
			pause := min(firstBackOff<<min(r.failures-1, 16), longestBackOff)
			r.say("", "Pausing for %s after a failure.", span(pause))
			remote.Pause(ctx, pause)
		}
	}
	if ctx.Err() != nil {
		r.say("", "Stopped.")
		return nil
	}
	return err
}

// awaitTask returns true when a task is ready. No agent program runs meanwhile.
func (r *Runner) awaitTask(ctx context.Context) (bool, error) {
	const unreachable api.QueueState = "unreachable"
	for known := api.QueueState(""); ; {
		r.cleanUp(ctx)
		queue, err := r.server.AwaitQueue(ctx, known, api.MaxWait)
		switch {
		case ctx.Err() != nil:
			return false, nil
		case remote.Transient(err):
			if known != unreachable {
				r.say("", "Trying again until the server is back: %v.", err)
			}
			known = unreachable
			remote.Pause(ctx, max(outagePause, remote.RetryAfter(err)))
			continue
		case err != nil || queue.State == api.QueueReady:
			return err == nil, err
		case r.UntilEmpty:
			r.say("", "No task is ready (the queue is %s).", queue.State)
			return false, nil
		case queue.State != known:
			r.say("", "%s", describeQueue(queue))
		}
		known = queue.State
	}
}

func describeQueue(queue api.Queue) string {
	switch queue.State {
	case api.QueuePaused:
		return "Paused. Resume it on the Agents page."
	case api.QueueLimited:
		return fmt.Sprintf("Paused at the provider's usage limit until %s. The Agents page can resume it sooner.", queue.ResumesAt.Local().Format("Mon 15:04"))
	case api.QueueEmpty, api.QueueReady:
	}
	return "Waiting for a task."
}

// takeTask claims a task, unless another agent was quicker, and makes one attempt at it.
func (r *Runner) takeTask(ctx context.Context) error {
	if err := adapter.Unguarded(r.Program, r.Connection.Repo); err != nil {
		return err
	}
	if r.failures > 0 && r.Repository != nil { // so that a remote which is away does not fill a task's feed
		switch _, err := r.fetch(ctx); {
		case needsPerson(err), err != nil && r.UntilEmpty && r.failures >= lastTry:
			return err
		case err != nil:
			r.say("", "No task is taken: %v", err)
			r.failures++
			return nil
		}
	}
	// The conversation keeps the background process, and with it the profile, current.
	begun, err := conversation.Begin(r.Connection, conversation.NewID(), "")
	if err != nil {
		return err
	}
	defer begun.End() //nolint:errcheck // a later sweep removes what is left
	if err := r.Wake(r.Connection); err != nil {
		return err
	}
	server := r.server.Patient(claimPatience)
	server.Conversation = begun.ID
	// Not even Ctrl-C may drop the reply, or the task would wait out its lease.
	claim, err := server.Claim(context.WithoutCancel(ctx), api.ClaimRequest{Hooked: true})
	switch {
	case remote.Transient(err):
		r.say("", "No task could be taken: %v.", err)
		r.failures++
		return nil
	case claim == nil:
		return err
	}
	return (&attempt{Runner: r, server: server, conversation: begun, task: claim.Task}).run(ctx)
}

// cleanUp removes the worktrees of finished tasks.
func (r *Runner) cleanUp(ctx context.Context) {
	if r.Repository == nil {
		return
	}
	for _, key := range r.Repository.Tasks() {
		task, err := r.server.Task(ctx, key)
		if remote.Transient(err) {
			return
		}
		if task.Status != api.Done && task.Status != api.Cancelled {
			continue
		}
		switch isRemoved, err := r.Repository.Remove(ctx, key); {
		case isRemoved:
			r.forgetSession(key)
			r.say(key, "It is %s, so its worktree is removed. Its branch stays.", task.Status)
		case err != nil && !r.kept[key] && !errors.Is(ctx.Err(), context.Canceled):
			r.kept[key] = true
			r.say(key, "It is %s, but its worktree in %s stays: %v.", task.Status, r.Repository.Folder, err)
		}
	}
}
