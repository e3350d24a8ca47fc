package work

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/feed"
	"belay/internal/input"
)

// Comment writes on a task. An agent may on any task, except one that was taken from it.
func (s *Service) Comment(ctx context.Context, in access.Scope, key, body string) error {
	var form input.Form
	if body = form.Text("comment", body, maxText); form.Err != nil {
		return form.Err
	}
	_, err := writeOnce(ctx, s, in, call[string]{"comment", key, body}, func(op operation) (db.ID, error) {
		task, err := op.find(key)
		if err != nil {
			return 0, err
		}
		if err := op.refuseFormerHolder(task); err != nil {
			return 0, err
		}
		return 0, op.record(task.ID, feed.Entry{Kind: feed.Commented, Body: body})
	})
	return err
}

func (op operation) refuseFormerHolder(task db.Task) error {
	if !op.IsAgent() {
		return nil
	}
	claim, err := op.tx.LastClaimOfConversation(op.ctx, task.ID, op.Agent, op.Conversation)
	if err == nil && claim.Ending != reported && claim.Ending != released {
		_, err = op.hold(op.key(task))
	}
	return ignoreMissing(err)
}
