package work

import (
	"cmp"
	"context"
	"fmt"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
)

// maxAttempts is how many attempts may fail before a task goes to a person.
const maxAttempts = 3

// Release ends the conversation's claim without a report.
func (s *Service) Release(ctx context.Context, in access.Scope, key string, release api.Release) error {
	var form input.Form
	reason := form.Text("reason", release.Reason, maxText)
	branch := form.OptionalLine("branch", release.Branch, maxLine)
	if form.Err != nil {
		return form.Err
	}
	_, err := writeOnce(ctx, s, in, call[api.Release]{"release", key, release}, func(op operation) (db.ID, error) {
		task, err := op.hold(key)
		if err != nil {
			return 0, err
		}
		task.Branch = cmp.Or(branch, task.Branch)
		if release.Parked {
			return 0, op.park(task, db.ID(release.Approval), reason)
		}
		if !release.Blocked {
			return 0, op.requeue(task, released, reason)
		}
		if err := op.endClaim(task, released); err != nil {
			return 0, err
		}
		return 0, op.move(task, api.Blocked, reason)
	})
	return err
}

// requeue ends a task's claim and offers the task again. One that waits for an
// answer goes on waiting, and is queued when the answer comes.
func (op operation) requeue(task db.Task, ending, reason string) error {
	isWaiting := task.Status == api.Waiting
	end := op.failClaim
	if ending == taken || isWaiting {
		end = op.endClaim
	}
	if err := end(task, ending); err != nil {
		return err
	}
	if isWaiting {
		return op.move(task, api.Waiting, reason)
	}
	return op.offerAgain(task, reason)
}

// offerAgain queues a task, unless too many attempts at it have failed.
func (op operation) offerAgain(task db.Task, reason string) error {
	failed, err := op.tx.FailedAttempts(op.ctx, task.ID)
	if err != nil {
		return err
	}
	if failed >= maxAttempts {
		return op.move(task, api.Blocked, fmt.Sprintf("%d attempts failed, so it needs a person. The last: %s", failed, reason))
	}
	return op.move(task, api.Queued, reason)
}

// requeueClaims ends claims on behalf of someone other than their holder.
func (s *Service) requeueClaims(ctx context.Context, tx *db.Tx, actor access.Actor, claims []db.Claim, ending, reason string) error {
	for _, claim := range claims {
		task, err := tx.TaskByID(ctx, claim.TaskID)
		if err != nil {
			return err
		}
		if err := operationOn(ctx, tx, s.Hub, actor, task).requeue(task, ending, reason); err != nil {
			return err
		}
	}
	return nil
}

// TakeFromAgent returns an agent's tasks to the queue, as part of revoking its token.
func (s *Service) TakeFromAgent(ctx context.Context, tx *db.Tx, in access.Scope, agent db.ID) error {
	claims, err := tx.LiveClaimsOfAgent(ctx, agent)
	if err != nil {
		return err
	}
	return s.requeueClaims(ctx, tx, in.Actor, claims, taken, "The agent's token was revoked.")
}

// HandOver keeps work from waiting for someone who is leaving the project: their
// tasks are open to everyone again, and their questions go to the managers.
func (s *Service) HandOver(ctx context.Context, tx *db.Tx, in access.Scope, user db.ID) error {
	leaver, err := tx.UserByID(ctx, user)
	if err != nil {
		return err
	}
	tasks, err := tx.UnassignOpenTasks(ctx, tx.Now, in.Project.ID, user)
	if err != nil {
		return err
	}
	op := operation{in, ctx, tx, s.Hub}
	for _, task := range tasks {
		if err := op.record(task.ID, feed.Entry{Kind: feed.Edited, Field: "assignee", Old: leaver.Name}, live.Tasks); err != nil {
			return err
		}
		if err := op.requeueIfAbandoned(task); err != nil {
			return err
		}
	}
	s.Hub.Announce(tx, in.Project.ID, live.Questions)
	return tx.PassQuestionsToManagers(ctx, in.Project.ID, user)
}

// requeueIfAbandoned is for a task that may have lost the person who was doing it by hand.
func (op operation) requeueIfAbandoned(task db.Task) error {
	if task.Status != api.InProgress || task.AgentID != 0 || task.AssigneeID != 0 {
		return nil
	}
	return op.move(task, api.Queued, "")
}

// LapseLeases is the job that frees the tasks of conversations that are gone.
func (s *Service) LapseLeases(ctx context.Context) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		claims, err := tx.OverdueClaims(ctx, tx.Now)
		if err != nil {
			return err
		}
		return s.requeueClaims(ctx, tx, access.Belay, claims, lapsed, "The agent stopped responding.")
	})
}

// RenewAllLeases is for the server's start: nobody could renew while it was away.
func (s *Service) RenewAllLeases(ctx context.Context) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error { return tx.RenewAllClaims(ctx, tx.Now.Plus(api.LeaseLife)) })
}
