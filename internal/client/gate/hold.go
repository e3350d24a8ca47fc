package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/call"
	"belay/internal/client/held"
	"belay/internal/client/remote"
	"belay/internal/guard"
)

const (
	// firstContact rides out a restart, yet refuses soon when the server is away.
	firstContact = 3 * time.Second
	// overtime lets a decision that came at the last moment be spent.
	overtime  = 10 * time.Second
	lastWords = 2 * time.Second
)

var (
	errNoDecision = errors.New("nobody has decided yet")
	errAbandoned  = errors.New("the agent stopped waiting")
)

// hold asks a person, logs what came of it, and answers.
func (g Gate) hold(ctx context.Context, e entry, judged call.Judged) (adapter.Answer, error) {
	ctx, cancel := g.Waiting(ctx)
	defer cancel()
	approval, err := g.decide(ctx, e, judged)

	news := api.Event{Of: e.id, Task: e.task, Approval: approval.ID}
	var answer adapter.Answer
	switch isUndecided := errors.Is(err, errNoDecision) || errors.Is(err, errAbandoned); {
	case isUndecided && g.attempt != nil:
		news.Outcome, news.Reason = api.Unanswered, "The task was parked until the decision"
		answer = g.park(e, judged, approval)
	case err != nil:
		news.Outcome, news.Reason = api.Unanswered, Sentence(err)
		reason := news.Reason
		if errors.Is(err, errNoDecision) {
			reason += fmt.Sprintf(": the request is at %s, and the very same call will find it, or its decision, later", approval.URL)
		}
		answer = needsApproval(judged.Decision, reason)
	case approval.State == api.ApprovalAllowed:
		news.Outcome = api.Approved
		answer = adapter.Answer{Verdict: guard.Allow, Reason: "Allowed in Belay: " + approval.URL}
	case approval.State == api.ApprovalDeclined:
		news.Outcome, news.Reason = api.Declined, approval.Reason
		answer = needsApproval(judged.Decision, Refused(approval))
	default:
		news.Outcome = api.Expired
		answer = needsApproval(judged.Decision, Refused(approval))
	}
	if g.attempt != nil {
		g.attempt.Note(strings.TrimSpace("Approval: " + string(news.Outcome) + " " + approval.URL))
	}
	switch err := g.append(e.connection, news); {
	case answer.Verdict != guard.Allow:
		return answer, nil // logged or not, a refusal keeps its own reason
	case err != nil:
		return answer, err
	}
	judged.Loses = Judge(e.connection, judged.Call).Loses // as the files are after the wait
	return answer, g.begin(e, judged)
}

// decide returns a decision that this call, and no other, has spent.
func (g Gate) decide(ctx context.Context, e entry, judged call.Judged) (approval api.Approval, err error) {
	client, err := e.connection.Dial()
	if err != nil {
		return approval, err
	}
	request := judged.Request(e.key, e.task)
	use := api.ApprovalUse{HeldCall: request.HeldCall, UseID: rand.Text()}
	giveUp := time.Now().Add(g.Hold)
	// Nothing that the server does may keep the hook past the agent's own timeout.
	ctx, cancel := context.WithDeadlineCause(ctx, giveUp.Add(overtime), errNoDecision)
	defer cancel()

	for {
		if approval, err = client.Patient(min(firstContact, g.Outage)).RequestApproval(ctx, request); err != nil {
			return approval, err
		}
		if approval, err = g.await(ctx, e, client, judged, approval, giveUp); err != nil {
			return approval, err
		}
		if approval.State == api.ApprovalAllowed {
			if err := unchanged(e, judged, request.Fingerprint); err != nil {
				return approval, err
			}
		}
		spent, err := client.Patient(g.Outage).UseApproval(ctx, approval.ID, use)
		_ = held.Drop(e.connection, approval.ID) // or a later sweep does
		switch {
		case approval.State != api.ApprovalAllowed:
			return approval, nil // a refusal stands, whoever spent it
		case err == nil:
			return spent, nil
		case remote.Code(err) != api.Conflict || !remote.Pause(ctx, 100*time.Millisecond):
			return approval, err
		}
		// An identical call that waited beside this one was first, so ask afresh.
	}
}

// await returns the request once it is decided, and leaves it otherwise.
func (g Gate) await(ctx context.Context, e entry, client *remote.Client, judged call.Judged, approval api.Approval, giveUp time.Time) (api.Approval, error) {
	if approval.State != api.ApprovalPending {
		return approval, nil
	}
	if g.Pending != nil {
		g.Pending(approval)
	}
	err := held.Keep(e.connection, approval, judged, judged.Fingerprint(e.key))
	for err == nil {
		// The last look comes just after giveUp. A request that expires as the hold
		// ends is thereby seen as expired, which in some projects allows.
		left := time.Until(giveUp) + min(g.Hold, time.Second)
		var now api.Approval
		now, err = client.Patient(g.Outage).AwaitApproval(ctx, approval.ID, left)
		switch {
		case ctx.Err() != nil:
			if err = context.Cause(ctx); !errors.Is(err, errNoDecision) {
				err = errAbandoned
			}
		case err != nil:
		case now.State != api.ApprovalPending:
			return now, nil
		case left <= 0:
			err = errNoDecision
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastWords)
	defer cancel()
	_ = client.LeaveApproval(ctx, approval.ID) // the server also notices that the polls stop
	return approval, err
}

// unchanged checks that an approval is still for what would run: during the
// wait a script may have been rewritten, or the profile tightened.
func unchanged(e entry, judged call.Judged, fingerprint string) error {
	switch now := Judge(e.connection, judged.Call); {
	case now.Verdict == guard.Deny:
		return errors.New("it was allowed, but is refused now: " + now.Reason)
	case now.Verdict == guard.Ask && now.Fingerprint(e.key) != fingerprint:
		return errors.New("it was allowed, but a script that it runs changed during the wait; the same call will ask again")
	}
	return nil
}
