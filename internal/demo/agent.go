package demo

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"belay/internal/api"
	"belay/internal/client/call"
	"belay/internal/client/remote"
	"belay/internal/guard"
)

// The agent's machine is made up, and has no disk.
var machine = guard.Machine{Project: "/home/dev/shop", Home: "/home/dev"}

// agent is one conversation of the scripted agent.
type agent struct {
	client *remote.Client
	log    *slog.Logger
}

func (a agent) work(ctx context.Context) {
	for ctx.Err() == nil {
		claim, err := a.client.Claim(ctx, api.ClaimRequest{Hooked: true})
		if claim != nil {
			err = a.play(ctx, claim.Task)
		}
		// A person may well take the task away, or revoke the token.
		if code := remote.Code(err); code == api.Revoked {
			<-ctx.Done()
		} else if err != nil && code != api.ClaimLost && ctx.Err() == nil {
			a.log.Warn("the scripted agent failed", "error", err)
		}
		remote.Pause(ctx, time.Second)
	}
}

func (a agent) play(ctx context.Context, task api.Task) error {
	summary := []string{"This is a script, so nothing was really done. What Belay told it:\n"}
	for _, step := range stepsFor(task.Title) {
		var line string
		var err error
		if step.command == "" {
			line, err = a.ask(ctx, task.Key, step.question)
		} else {
			line, err = a.propose(ctx, task.Key, step.command)
		}
		if err != nil {
			return err
		}
		summary = append(summary, "- "+line)
	}
	return a.client.Report(ctx, task.Key, api.Report{Summary: strings.Join(summary, "\n")}, "")
}

func (a agent) ask(ctx context.Context, task string, asked api.NewQuestion) (string, error) {
	question, err := a.client.Ask(ctx, task, asked, "")
	for err == nil && question.State == api.QuestionOpen {
		if err = a.client.Renew(ctx, task); err == nil {
			question, err = a.client.AwaitAnswer(ctx, question.ID, api.RenewEvery)
		}
	}
	return fmt.Sprintf("Its question was %s. %s", question.State, question.Answer), err
}

// propose does what the hook does with a command, and stops where a real agent would run it.
func (a agent) propose(ctx context.Context, task, command string) (string, error) {
	identity, err := a.client.Identity(ctx)
	if err != nil {
		return "", err
	}
	what := guard.Call{Kind: guard.Shell, Dir: machine.Project, Command: command}
	judged := call.Judged{Call: call.Call{Call: what}, Decision: guard.Judge(what, identity.Profile, machine), Root: machine.Project}
	request := judged.Request(nil, task)
	event := api.Event{ID: rand.Text(), At: time.Now(), Call: request.Call, Verdict: judged.Verdict, Rule: judged.Rule, Reason: judged.Reason, Task: task}
	if err := a.client.Record(ctx, []api.Event{event}); err != nil || judged.Verdict == guard.Allow {
		return fmt.Sprintf("`%s` needed no approval.", command), err
	}
	if judged.Verdict == guard.Deny {
		return fmt.Sprintf("`%s` was refused. %s.", command, judged.Reason), nil
	}

	approval, err := a.hold(ctx, request)
	if err != nil {
		return "", err
	}
	news := api.Event{ID: rand.Text(), At: time.Now(), Of: event.ID, Task: task, Approval: approval.ID, Outcome: api.Outcome(approval.State), Reason: approval.Reason}
	if approval.State == api.ApprovalAllowed {
		news.Outcome = api.Approved
	}
	return fmt.Sprintf("`%s` was held, then %s. %s", command, approval.State, approval.Reason), a.client.Record(ctx, []api.Event{news})
}

func (a agent) hold(ctx context.Context, request api.ApprovalRequest) (api.Approval, error) {
	approval, err := a.client.RequestApproval(ctx, request)
	for err == nil && approval.State == api.ApprovalPending {
		if err = a.client.Renew(ctx, request.Task); err == nil {
			approval, err = a.client.AwaitApproval(ctx, approval.ID, api.RenewEvery)
		}
	}
	if err != nil {
		return approval, err
	}
	return a.client.UseApproval(ctx, approval.ID, api.ApprovalUse{HeldCall: request.HeldCall, UseID: rand.Text()})
}
