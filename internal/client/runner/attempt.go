package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"belay/internal/api"
	"belay/internal/client/conversation"
	"belay/internal/client/gate"
	"belay/internal/client/remote"
	"belay/internal/client/worktree"
	"belay/internal/redact"
)

// lastWords is how long saving and delivering may take after Ctrl-C.
const lastWords = 30 * time.Second

// Why an attempt is cut short.
var (
	errLost       = errors.New("the task is no longer this agent's")
	errTimeLimit  = errors.New("the time limit is reached")
	errUnguarded  = errors.New("the agent program ran without Belay's hook, and was ended; run belay-agent doctor")
	errSignedOut  = errors.New("the agent program cannot sign in to its provider")
	errNeedsLimit = errors.New("the runner works in a folder without git, where nothing could be reviewed or undone as a branch, so the task must be limited to folders or be read-only; edit it and queue it again")
)

// machineFault is an error of the runner's machine, which counts against no task.
type machineFault struct{ error }

func (f machineFault) Unwrap() error { return f.error }

// attempt is one claim on a task.
type attempt struct {
	*Runner
	// server speaks as the claim's conversation.
	server       *remote.Client
	conversation *conversation.Conversation
	task         api.Task
	// worktree is nil without git, and until it is made.
	worktree *worktree.Worktree
}

// run returns an error only if the runner must not go on.
func (a *attempt) run(interrupted context.Context) error {
	a.say(a.task.Key, "Taken: %s", a.task.Title)
	if err := a.conversation.Limit(a.task.Limits); err != nil {
		return err
	}
	// The claim is kept, and the work delivered, for a while after Ctrl-C too.
	lasting, end := context.WithCancel(context.WithoutCancel(interrupted))
	defer context.AfterFunc(interrupted, func() { time.AfterFunc(lastWords, end) })()
	working, stop := context.WithCancelCause(interrupted)
	defer stop(nil)
	var keeper sync.WaitGroup
	keeper.Go(func() { stop(a.keepClaim(lasting)) })
	defer keeper.Wait()
	defer end()

	limited, cancel := context.WithTimeoutCause(working, a.TimeLimit, errTimeLimit)
	defer cancel()
	outcome, err := a.work(limited)
	if limited.Err() != nil && outcome == (conversation.Outcome{}) {
		err = context.Cause(limited)
	}
	branch, remark := a.save(lasting)
	if lost := context.Cause(working); errors.Is(lost, errLost) {
		a.leaveLost(lasting, lost, branch, remark)
		return a.Connection.Revoked()
	}
	if outcome == (conversation.Outcome{}) {
		outcome.Release = a.explain(lasting, err, interrupted.Err() != nil)
	} else {
		a.failures, a.limits = 0, 0
	}
	a.deliver(lasting, outcome, branch, remark)
	if needsPerson(err) {
		return err
	}
	return nil
}

// needsPerson reports whether every attempt would end so until someone mends the machine.
func needsPerson(err error) bool {
	return errors.Is(err, errUnguarded) || errors.Is(err, errSignedOut) || errors.Is(err, worktree.ErrNoBase)
}

// keepClaim renews the lease, and passes changes of the task's limits on to the
// hook, until the claim is lost or ctx ends.
func (a *attempt) keepClaim(ctx context.Context) error {
	for version := a.task.Version; ctx.Err() == nil; {
		var standing api.Standing
		err := a.server.Renew(ctx, a.task.Key)
		if err == nil {
			standing, err = a.server.AwaitStanding(ctx, a.task.Key, version, api.RenewEvery)
		}
		switch code := remote.Code(err); {
		case code == api.ClaimLost || code == api.Revoked || code == api.NotFound:
			return fmt.Errorf("%w: %w", errLost, err)
		case err != nil:
			remote.Pause(ctx, outagePause) // allowed work goes on
		case standing.Version != version:
			if err := a.conversation.Limit(standing.Limits); err != nil {
				return machineFault{err}
			}
			version = standing.Version
		}
	}
	return nil
}

// explain says why an attempt has no outcome, and whether that counts against the task.
func (a *attempt) explain(ctx context.Context, err error, isInterrupted bool) *api.Release {
	failure, _ := errors.AsType[*programFailure](err)
	_, isMachines := errors.AsType[machineFault](err)
	switch {
	case isInterrupted:
		return &api.Release{Parked: true, Reason: "The runner was stopped."}
	case errors.Is(err, errNeedsLimit):
		return &api.Release{Blocked: true, Reason: gate.Sentence(err) + "."}
	case failure != nil && failure.isUsageLimit():
		a.noteUsageLimit(ctx, failure.resets)
		return &api.Release{Parked: true, Reason: "The agent met its provider's usage limit.\n\n" + gate.Indent(failure.words)}
	}
	a.failures++
	switch {
	case isMachines || needsPerson(err):
		return &api.Release{Parked: true, Reason: "The runner could not work on it.\n\n" + gate.Indent(err.Error())}
	case errors.Is(err, errTimeLimit):
		return &api.Release{Reason: fmt.Sprintf("The attempt ran past its time limit of %s.", span(a.TimeLimit))}
	case failure != nil:
		return &api.Release{Reason: failure.Error() + "\n\n" + gate.Indent(cmp.Or(failure.words, "It gave no reason."))}
	}
	return &api.Release{Reason: "The attempt could not start.\n\n" + gate.Indent(err.Error())}
}

// noteUsageLimit has the server keep tasks from this agent. Where the provider
// does not say for how long, the pause doubles at each try.
func (a *attempt) noteUsageLimit(ctx context.Context, resets time.Time) {
	const firstPause, doublings = 15 * time.Minute, 3
	pause := firstPause << min(a.limits, doublings)
	if until := time.Until(resets); until > 0 {
		pause = min(until+time.Minute, api.MaxUsagePause)
	}
	a.limits++
	if err := a.server.NoteUsageLimit(ctx, api.UsageLimit{Seconds: int64(pause.Seconds())}); err != nil {
		a.say(a.task.Key, "The server was not told of the usage limit: %v.", err)
		a.failures++
	}
}

// deliver ends the claim. It waits for a server that is away.
func (a *attempt) deliver(ctx context.Context, outcome conversation.Outcome, branch, remark string) {
	server, key := a.server.Patient(24*time.Hour), a.task.Key
	var words string
	var err error
	if report := outcome.Report; report != nil {
		report.Summary, report.Branch = forTask(report.Summary, remark), cmp.Or(branch, report.Branch)
		if words, err = report.Summary, server.Report(ctx, key, *report, a.conversation.ID); remote.Code(err) == api.Invalid {
			// The agent is no longer there to mend its link or its branch.
			err = server.Report(ctx, key, api.Report{Summary: forTask(words, report.PullRequest), Branch: branch}, a.conversation.ID)
		}
		if err == nil {
			a.say(key, "In review: %s", a.task.URL)
		}
	} else {
		release := *outcome.Release
		release.Reason, release.Branch = forTask(release.Reason, remark), branch
		if words, err = release.Reason, server.Release(ctx, key, release, a.conversation.ID); err == nil {
			a.say(key, "%s", words)
			if a.status(ctx) == api.Blocked {
				a.say(key, "It is blocked, and needs a person: %s", a.task.URL)
			}
		}
	}
	if err != nil {
		a.say(key, "This could not be delivered: %v.", err)
		a.print(words)
	}
}

// status returns the task's present status, or "" if the server does not tell.
func (a *attempt) status(ctx context.Context) api.Status {
	task, _ := a.server.Task(ctx, a.task.Key)
	return task.Status
}

// leaveLost says where the work on a task that was cancelled or taken back is.
func (a *attempt) leaveLost(ctx context.Context, why error, branch, remark string) {
	if status := a.status(ctx); status != "" { // the server's own words are meant for the agent
		a.say(a.task.Key, "The agent was stopped, since %v. Its status is now %q.", errLost, status)
	} else {
		a.say(a.task.Key, "The agent was stopped, since %v", why)
	}
	if branch != "" {
		note := forTask(fmt.Sprintf("The agent was stopped. Its work so far is on the branch `%s`.", branch), remark)
		_ = a.server.Comment(ctx, a.task.Key, api.NewComment{Body: note}, a.conversation.ID) // the terminal has said it too
	}
}

// forTask joins a text and a remark, masked and within what the server takes.
func forTask(text, remark string) string {
	const longest = 30000 // characters of each
	return fmt.Sprintf("%.*s\n\n%.*s", longest, redact.Text(text), longest, redact.Text(remark))
}
