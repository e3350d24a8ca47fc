// Package gate is the hook's logic, for every agent program: judge a call, hold
// it for a person if need be, and log it.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/call"
	"belay/internal/client/connection"
	"belay/internal/client/conversation"
	"belay/internal/client/files"
	"belay/internal/client/repo"
	"belay/internal/guard"
)

// MaxHold is the longest that the hook waits for a decision.
const MaxHold = 15 * time.Minute

// Scope says in which repositories a registration of the hook acts.
type Scope int

// The scopes.
const (
	Anywhere Scope = iota
	// Connected is the hook that init installs. Where the connection is gone it
	// refuses, rather than fall back to rules that may be milder.
	Connected
	// Unconnected is a hook in the user's own settings, which leaves connected
	// repositories to theirs.
	Unconnected
	// IfConnected is the hook that init installs in the user's own settings, which
	// has no say in the repositories that they did not connect.
	IfConnected
)

// Gate answers one agent program's hook events.
type Gate struct {
	Home    connection.Home
	Program adapter.Program
	Scope   Scope
	// Started is the directory in which the agent program was started, if known.
	Started string
	// CanAsk is true when a call can be handed to a prompt of the agent program's own.
	CanAsk bool
	// Hold is how long to wait for a decision, and Outage how long for a server
	// that went away in the middle of that.
	Hold, Outage time.Duration
	// Wake starts the connection's background process if it is not running.
	Wake func(*connection.Connection) error
	// Waiting is called when a hold begins. Its context ends if the agent program
	// gives the call up.
	Waiting func(context.Context) (context.Context, context.CancelFunc)
	// Pending, if set, is told of each request that the hold waits on.
	Pending func(api.Approval)

	// attempt is set once the agent is known to work under a runner.
	attempt *conversation.Attempt
}

// Handle answers an event. Whatever goes wrong before a call refuses the call.
func (g Gate) Handle(ctx context.Context, event adapter.Event) adapter.Answer {
	if event.Moment == adapter.Ignored {
		return adapter.Answer{}
	}
	answer, err := g.handle(ctx, event)
	switch {
	case err == nil:
		return answer
	case event.Moment == adapter.BeforeTool:
		return refusal(Sentence(err))
	}
	return adapter.Answer{Warning: fmt.Sprintf("Belay: %v.", err)}
}

func (g Gate) handle(ctx context.Context, event adapter.Event) (adapter.Answer, error) {
	g.Started = cmp.Or(event.Started, g.Started)
	c, err := adapter.Locate(g.Home, g.Program.Traits().Kind, g.Started, event.Dir)
	switch unconnected := errors.Is(err, connection.ErrNone); {
	case unconnected && os.Getenv(conversation.AttemptVariable) != "":
		return adapter.Answer{}, errors.New("this agent was started by a runner, but its folder is not connected any more")
	case unconnected && g.Scope == IfConnected:
		return adapter.Answer{}, unnoticed(event)
	case unconnected && g.Scope != Connected:
		return g.alone(event), nil
	case unconnected && event.Moment != adapter.BeforeTool && event.Moment != adapter.SessionStart:
		return adapter.Answer{}, nil
	case unconnected:
		return adapter.Answer{}, errors.New("the hook is installed, but this folder is not connected, perhaps because it was moved or copied; run belay-agent init, or belay-agent uninstall")
	case err != nil:
		return adapter.Answer{}, err
	case g.Scope == Unconnected:
		return adapter.Answer{}, nil
	}
	if g, err = g.joinAttempt(c, event); err != nil {
		return adapter.Answer{}, err
	}
	if event.Moment == adapter.AfterTool {
		defer g.noteUsage(c, event) // once the reply has tied the session to its task
	} else {
		g.noteUsage(c, event)
	}

	switch event.Moment {
	case adapter.BeforeTool:
		return g.before(ctx, c, event)
	case adapter.AfterTool:
		err = g.after(c, event)
	case adapter.SessionStart:
		err = g.start(ctx, c)
	case adapter.TurnEnd:
		endHolds(ctx, c, event)
		err = g.after(c, event)
	case adapter.SessionEnd:
		err = g.end(ctx, c, event)
	case adapter.SettingsChange:
		if why := adapter.Unguarded(g.Program, c.Repo); why != nil && g.Scope == Connected {
			return adapter.Answer{Verdict: guard.Deny, Reason: "Belay keeps the earlier settings for this session: " + why.Error()}, nil
		}
	case adapter.Ignored, adapter.Activity:
	}
	return adapter.Answer{}, err
}

// Ignores reports whether the hook has no say where an event comes from, so that
// not even a call which cannot be read is its to refuse.
func (g Gate) Ignores(event adapter.Event) bool {
	_, err := adapter.Locate(g.Home, g.Program.Traits().Kind, cmp.Or(event.Started, g.Started), event.Dir)
	return g.Scope == IfConnected && event.Dir != "" && errors.Is(err, connection.ErrNone)
}

// unnoticed warns of a session in a repository that looks connected and is not.
func unnoticed(event adapter.Event) error {
	if event.Moment == adapter.SessionStart && connection.ReadProjectFile(repo.Find(event.Dir)).URL != "" {
		return errors.New("this agent is not guarded here, since this copy of the repository is not connected; run belay-agent init")
	}
	return nil
}

// alone guards a repository that was never connected. It writes nothing.
func (g Gate) alone(event adapter.Event) adapter.Answer {
	if event.Moment != adapter.BeforeTool || event.Own {
		return adapter.Answer{}
	}
	checkout := repo.Find(cmp.Or(g.Started, event.Dir))
	if g.Started != "" && g.Started != event.Dir {
		if here := repo.Find(event.Dir); here.ID == checkout.ID {
			checkout = here
		}
	}
	switch judged := call.Judge(event.Call, guard.BuiltIn(guard.Standard), checkout.Root); {
	case judged.Verdict == guard.Allow:
		return adapter.Answer{}
	case judged.Verdict == guard.Deny:
		return refusal(why(judged.Decision))
	case g.CanAsk:
		return adapter.Answer{Verdict: guard.Ask, Reason: "Belay: " + why(judged.Decision) + "."}
	default:
		return needsApproval(judged.Decision, "This repository is not connected to a Belay server where one could be given")
	}
}

func (g Gate) before(ctx context.Context, c *connection.Connection, event adapter.Event) (adapter.Answer, error) {
	g.catchUp(ctx, c)
	if event.Own {
		return adapter.Answer{}, cmp.Or(c.Revoked(), conversation.CallBegins(c, event.Session, event.CallID))
	}
	if event.PartOf != "" && files.Exists(runningPath(c, event.Session, event.PartOf)) {
		return adapter.Answer{}, nil // judged, approved and logged as a whole
	}
	task := conversation.Task(c, event.Session)
	var err error
	if task != "" || g.attempt != nil {
		if event.Call.Limits, err = conversation.LimitsOf(c, event.Session); err != nil {
			return adapter.Answer{}, err
		}
	}
	judged := Judge(c, event.Call)
	if stop := conversation.TakeStop(c, event.Session); stop != "" {
		judged = judged.Refuse(stop)
	}
	if judged = g.withoutPrompts(judged); judged.Verdict == guard.Allow && !changesThings(judged.Kind) {
		return g.allowed(), nil
	}

	entry, err := g.record(c, event, judged, task)
	switch {
	case judged.Verdict == guard.Deny:
		return refusal(why(judged.Decision)), nil
	case err != nil:
		return adapter.Answer{}, err
	case judged.Verdict == guard.Allow:
		return g.allowed(), g.begin(entry, judged)
	}
	ctx, done := whileTurnLasts(ctx, c, event)
	defer done()
	return g.hold(ctx, entry, judged)
}

// Judge decides a call under the connection's rules as they are now.
func Judge(c *connection.Connection, what call.Call) call.Judged {
	identity, err := c.Identity()
	judged := call.Judge(what, identity.Profile, c.Repo.Root)
	if err := cmp.Or(c.Revoked(), err); err != nil {
		return judged.Refuse(Sentence(err))
	}
	return judged
}

// changesThings reports whether calls of a kind are logged even when they are allowed.
func changesThings(kind guard.Kind) bool {
	return kind == guard.Shell || kind == guard.ForeignShell || kind == guard.Write
}
