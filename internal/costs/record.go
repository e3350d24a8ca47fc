package costs

import (
	"cmp"
	"context"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
	"belay/internal/live"
)

// Record counts an agent's usage: all of it, or with an error none.
func (s *Service) Record(ctx context.Context, in access.Scope, usage api.Usage) error {
	if err := in.RequireAgent("report usage"); err != nil {
		return err
	}
	allowance := s.allowances.Of(in.Agent, newAllowance)
	usage, err := clean(usage)
	if err := cmp.Or(err, requireAllowance(allowance, s.Store.Now().Time)); err != nil {
		return err
	}
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		batch := &batch{ctx: ctx, tx: tx, in: in, tasks: map[string]db.Task{}}
		for _, reply := range usage.Replies {
			if err := batch.addReply(reply); err != nil {
				return err
			}
		}
		for _, pause := range usage.Pauses {
			if err := batch.addPause(pause); err != nil {
				return err
			}
		}
		for _, task := range batch.tasks {
			if _, err := s.watchBudget(ctx, tx, in, task); err != nil {
				return err
			}
		}
		tx.AfterCommit(func() { allowance.ReserveN(tx.Now.Time, batch.stored) })
		s.Hub.Announce(tx, in.Project.ID, live.Costs)
		if usage.Billing == "" {
			return nil
		}
		return tx.ReportBilling(ctx, in.Agent, string(usage.Billing))
	})
}

func clean(usage api.Usage) (api.Usage, error) {
	var form input.Form
	if max(len(usage.Replies), len(usage.Pauses)) > api.MaxReplies {
		return usage, api.Invalidf("replies", "A request can carry %d replies and as many pauses.", api.MaxReplies)
	}
	usage.Billing = input.Choice(&form, "billing", usage.Billing, "", billings)
	for i := range usage.Replies {
		reply := &usage.Replies[i]
		reply.ID, reply.Model = form.Line("id", reply.ID, api.MaxUsageName), form.Line("model", reply.Model, api.MaxUsageName)
		if reply.At.Unix() <= 0 {
			form.Refuse("at", "The reply %q needs a time in RFC 3339.", reply.ID)
		}
		if !reply.InRange() {
			form.Refuse("replies", "Each count of the reply %q must be from 0 to %d.", reply.ID, api.MaxTokens)
		}
	}
	for _, pause := range usage.Pauses {
		if pause.Since.Unix() <= 0 {
			form.Refuse("since", "A pause needs the time at which it began, in RFC 3339.")
		}
	}
	return usage, form.Err
}

// batch is one request's transaction.
type batch struct {
	ctx context.Context
	tx  *db.Tx
	in  access.Scope
	// tasks are those named so far, by key.
	tasks map[string]db.Task
	// stored counts the replies that had something new.
	stored int
}

func (b *batch) task(key string) (task db.Task, err error) {
	task, isKnown := b.tasks[key]
	if !isKnown {
		task, err = heldTask(b.ctx, b.tx, b.in, key)
		b.tasks[key] = task
	}
	return task, err
}

// addReply stores what is new of a reply. Its task, time and model stay as they were first told.
func (b *batch) addReply(reply api.Reply) error {
	task, err := b.task(reply.Task)
	if err != nil {
		return err
	}
	entry := db.AddUsageParams{
		ProjectID: b.in.Project.ID, AgentID: b.in.Agent, TaskID: task.ID, Reply: reply.ID, Model: reply.Model,
		HappenedAt: db.Time{Time: earliest(reply.At, b.tx.Now.Time)}, // the agent's clock may be ahead
	}
	earlier, err := b.tx.UsageOfReply(b.ctx, b.in.Agent, reply.ID)
	if err != nil {
		return err
	}
	var counted api.Tokens
	for _, row := range earlier {
		counted = counted.Plus(api.Tokens{Input: row.Input, Output: row.Output, CacheRead: row.CacheRead, CacheWrite: row.CacheWrite})
		entry.TaskID, entry.HappenedAt, entry.Model = row.TaskID, row.HappenedAt, row.Model
	}
	more := reply.Beyond(counted)
	if more == (api.Tokens{}) {
		return nil
	}
	entry.Input, entry.Output, entry.CacheRead, entry.CacheWrite = more.Input, more.Output, more.CacheRead, more.CacheWrite
	b.stored++
	return b.tx.AddUsage(b.ctx, entry)
}

func (b *batch) addPause(pause api.Pause) error {
	task, err := b.task(pause.Task)
	if err != nil || task.ID == 0 {
		return err
	}
	return b.tx.SavePause(b.ctx, task.ID, db.Time{Time: pause.Since}, db.Time{Time: pause.Until})
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
