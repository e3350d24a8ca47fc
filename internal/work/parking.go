package work

import (
	"context"
	"fmt"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
)

// park ends a claim that did not fail. The task waits for its blocking
// questions and for the request for approval, or is queued if none is open.
func (op operation) park(task db.Task, approval db.ID, reason string) error {
	to := api.Queued
	if task.Status == api.Waiting {
		to = api.Waiting
	}
	if approval != 0 {
		request, err := op.tx.ApprovalOfAgent(op.ctx, op.Agent, approval)
		if ignoreMissing(err) != nil {
			return err
		}
		if request.TaskID != task.ID {
			return api.Invalidf("approval", "This agent has no such request on %s.", op.key(task))
		}
		if request.State == api.ApprovalPending {
			to = api.Waiting
		}
		if err := op.tx.ParkClaim(op.ctx, approval, task.ID); err != nil {
			return err
		}
	}
	if err := op.endClaim(task, released); err != nil {
		return err
	}
	task.IsRework = true // this agent has the files, and only it can use the approval
	return op.move(task, to, reason)
}

// awaitsApproval reports whether a task is parked on a request that is still open.
func (op operation) awaitsApproval(task db.ID) (bool, error) {
	claim, err := op.tx.LastClaimOfTask(op.ctx, task)
	if err != nil || claim.ApprovalID == 0 {
		return false, ignoreMissing(err)
	}
	state, err := op.tx.ApprovalStateOf(op.ctx, claim.ApprovalID)
	return state == api.ApprovalPending, err
}

// ResumeParked ends the wait of a task that was parked on a request, as part of
// deciding that. An expiry is a failed attempt, or a task that nobody looks at
// would ask again all night.
func ResumeParked(ctx context.Context, tx *db.Tx, hub *live.Hub, actor access.Actor, decided db.Approval) error {
	claim, err := tx.LastClaimOfTask(ctx, decided.TaskID)
	if err != nil || claim.ApprovalID != decided.ID {
		return ignoreMissing(err)
	}
	task, err := tx.TaskByID(ctx, decided.TaskID)
	if err != nil || task.Status != api.Waiting {
		return err
	}
	op := operationOn(ctx, tx, hub, actor, task)
	switch decided.State {
	case api.ApprovalAllowed:
		return op.resume(task.ID, fmt.Sprintf("Request %d was allowed: the very same call will now run.", decided.ID))
	case api.ApprovalDeclined:
		return op.resume(task.ID, fmt.Sprintf("Request %d was declined, so go on without that call. %s", decided.ID, decided.DeclineReason))
	case api.ApprovalExpired, api.ApprovalPending:
	}
	if err := tx.FailClaim(ctx, claim.ID); err != nil {
		return err
	}
	return op.resume(task.ID, fmt.Sprintf("Request %d expired unanswered.", decided.ID))
}
