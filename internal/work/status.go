package work

import (
	"cmp"
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
)

// Statuses are in the order of the board.
var Statuses = []api.Status{api.Backlog, api.Queued, api.InProgress, api.Waiting, api.Blocked, api.InReview, api.Done, api.Cancelled}

// IsFinished reports whether nothing more is to be done in a status.
func IsFinished(status api.Status) bool { return status == api.Done || status == api.Cancelled }

// Moves lists the statuses that the person may put a task in, from this one.
func Moves(in access.Scope, from api.Status) []api.Status {
	return slices.DeleteFunc(slices.Clone(Statuses), func(to api.Status) bool { return to == from || checkMove(in, from, to) != nil })
}

func checkMove(in access.Scope, from, to api.Status) error {
	switch {
	case to == api.Waiting:
		return api.Invalidf("status", "A task waits for a human only when its agent asks a blocking question.")
	case to == api.Done:
		return in.RequireLead("accept work")
	case from == api.InReview || from == api.Done:
		return in.RequireLead("reopen or drop work that was delivered")
	}
	return nil
}

// Move is a person's change of status. It takes the task from an agent that
// holds it, and In progress means that the person does it by hand.
func (s *Service) Move(ctx context.Context, in access.Scope, key string, to api.Status) error {
	return s.write(ctx, in, func(op operation) error { return op.moveByHand(key, to, "") })
}

func (op operation) moveByHand(key string, to api.Status, reason string) error {
	task, err := op.find(key)
	if err != nil {
		return err
	}
	var form input.Form
	if to = input.Choice(&form, "status", to, task.Status, Statuses); form.Err != nil || to == task.Status {
		return form.Err
	}
	if err := checkMove(op.Scope, task.Status, to); err != nil {
		return err
	}
	if err := op.endClaim(task, taken); err != nil {
		return err
	}
	if err := op.tx.ResetAttempts(op.ctx, task.ID); err != nil {
		return err
	}
	if to == api.InProgress {
		task.AgentID = 0
		if err := op.assignToActor(task); err != nil {
			return err
		}
	}
	task.IsRework = task.AgentID != 0 && (task.IsRework || task.Status == api.InReview)
	return op.move(task, to, reason)
}

// assignToActor makes an admin who takes a task a member too, as every assignee is.
func (op operation) assignToActor(task db.Task) error {
	if err := op.tx.AddProjectMember(op.ctx, op.Project.ID, op.User); err != nil {
		return err
	}
	if err := op.tellReassigned(task, op.User); err != nil {
		return err
	}
	return op.tx.SetTaskFields(op.ctx, db.SetTaskFieldsParams{
		ID: task.ID, Type: task.Type, Priority: task.Priority, AssigneeID: op.User, UpdatedAt: op.tx.Now,
	})
}

// move is the only way in which a status changes. It also saves the agent,
// rework mark, branch and pull request as the caller left them in task.
func (op operation) move(task db.Task, to api.Status, reason string) error {
	progress := db.SetTaskProgressParams{
		ID: task.ID, Status: to, AgentID: task.AgentID, IsRework: task.IsRework,
		Branch: task.Branch, PullRequest: task.PullRequest, UpdatedAt: op.tx.Now,
	}
	if to == api.Blocked {
		progress.BlockedReason = cmp.Or(reason, "Set aside by "+op.Name)
	}
	if err := op.tx.SetTaskProgress(op.ctx, progress); err != nil {
		return err
	}
	op.hub.Announce(op.tx, op.Project.ID, live.Tasks, live.Agents)
	if to == task.Status && reason == "" {
		return nil
	}
	if err := op.record(task.ID, feed.Entry{Kind: feed.Moved, Old: string(task.Status), New: string(to), Body: reason}); err != nil {
		return err
	}
	if err := op.tellMoved(task, to, progress.BlockedReason); err != nil {
		return err
	}
	if IsFinished(to) && !IsFinished(task.Status) {
		if err := op.noteUnblocked(task); err != nil {
			return err
		}
	}
	return op.closeMootQuestions(task, to)
}
