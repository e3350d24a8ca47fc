package gate

import (
	"errors"
	"fmt"
	"strings"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/call"
	"belay/internal/client/connection"
	"belay/internal/client/conversation"
	"belay/internal/client/repo"
	"belay/internal/guard"
	"belay/internal/redact"
	"belay/internal/words"
)

// joinAttempt returns the gate as it acts under a runner, if one started the agent.
func (g Gate) joinAttempt(c *connection.Connection, event adapter.Event) (_ Gate, err error) {
	if g.attempt, err = conversation.Attempted(c); g.attempt == nil {
		return g, err
	}
	c.Repo, g.Hold = repo.Find(g.attempt.Root), min(g.Hold, g.attempt.Patience)
	c.Repo.Root = g.attempt.Root
	return g, errors.Join(conversation.Tie(c, event.Session, conversation.Tag(g.attempt.ID)), g.attempt.Started(event.Session))
}

// withoutPrompts settles what would otherwise be left to the agent program's own
// prompt, at which nobody sits under a runner.
func (g Gate) withoutPrompts(judged call.Judged) call.Judged {
	switch {
	case g.attempt == nil:
		return judged
	case g.attempt.IsOver():
		return judged.Refuse(Sentence(conversation.ErrOver))
	case judged.LeftToAgent:
		judged = judged.Refuse("It writes outside " + judged.Root + ", where this task is done")
	case judged.Unsandboxed && judged.Verdict == guard.Allow:
		judged.Verdict, judged.Rule, judged.Reason = guard.Ask, guard.Risky, "Asks to leave the agent program's own sandbox"
	}
	g.attempt.Note(narrate(judged))
	return judged
}

// allowed answers a call that the profile allows: with silence, unless Belay is
// the only authority.
func (g Gate) allowed() adapter.Answer {
	if g.attempt == nil {
		return adapter.Answer{}
	}
	return adapter.Answer{Verdict: guard.Allow, Reason: "The project's trust profile allows it."}
}

// narrate says what the terminal shows of a call.
func narrate(judged call.Judged) string {
	what := strings.TrimSpace(judged.Tool + " " + strings.ReplaceAll(strings.Join(judged.Paths, " "), judged.Root+"/", "") + judged.URL)
	if judged.Command != "" {
		what = "$ " + redact.Command(judged.Command)
	}
	switch judged.Verdict {
	case guard.Deny:
		return "Refused: " + what + " (" + judged.Reason + ")"
	case guard.Ask:
		return "Held for approval: " + what
	case guard.Allow:
	}
	return what
}

// park ends the attempt at a call that is still undecided, and tells the agent so.
func (g Gate) park(e entry, judged call.Judged, approval api.Approval) adapter.Answer {
	command := words.Clip(judged.Shown(e.key).Command, parkedExcerpt)
	// If this fails or comes second, the attempt is over all the same.
	_ = g.attempt.Conclude(conversation.Outcome{Release: &api.Release{
		Parked: true, Approval: approval.ID,
		Reason: fmt.Sprintf("Parked until request %d is decided. The %s call is:\n\n%s", approval.ID, judged.Tool, redact.Text(Indent(command))),
	}})
	return adapter.Answer{Verdict: guard.Deny, Reason: fmt.Sprintf(
		"This call needs a person's approval, and nobody has decided yet, so Belay parks the task. %s End your turn now: you will be started again with the decision.", NoDetour)}
}

// parkedExcerpt is how many characters of a call the task's feed keeps.
const parkedExcerpt = 4000
