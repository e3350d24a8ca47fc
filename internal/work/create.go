package work

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
)

// Draft is a task to be made.
type Draft struct {
	Fields
	// Status is Queued, the default, or Backlog.
	Status api.Status
}

// Create makes a task.
func (s *Service) Create(ctx context.Context, in access.Scope, draft Draft, uploads []Upload) (db.Task, error) {
	fields, err := draft.clean()
	form := input.Form{Err: err}
	status := input.Choice(&form, "status", draft.Status, api.Queued, []api.Status{api.Queued, api.Backlog})
	if form.Err != nil {
		return db.Task{}, form.Err
	}
	id, err := writeOnce(ctx, s, in, call[Draft]{"create", "", draft}, func(op operation) (db.ID, error) {
		task, err := op.create(fields, status)
		if err != nil {
			return 0, err
		}
		if err := op.setBlockers(task, fields.BlockedBy); err != nil {
			return 0, err
		}
		return task.ID, op.saveUploads(db.CreateFileParams{TaskID: task.ID}, uploads)
	})
	if err != nil {
		return db.Task{}, err
	}
	return s.Store.TaskByID(ctx, id)
}

func (op operation) create(fields Fields, status api.Status) (db.Task, error) {
	to, err := findAddressee(op.ctx, op.tx.Queries, op.Scope, "assignee", fields.Assignee)
	if err != nil {
		return db.Task{}, err
	}
	number, err := op.tx.NextTaskNumber(op.ctx, op.Project.ID)
	if err != nil {
		return db.Task{}, err
	}
	task, err := op.tx.CreateTask(op.ctx, db.CreateTaskParams{
		ProjectID: op.Project.ID, Number: number, Status: status, Priority: priorityNamed(fields.Priority), Type: fields.Type,
		RoleID: to.role, AssigneeID: to.user, IsExternal: op.IsExternal(), CreatedAt: op.tx.Now, UpdatedAt: op.tx.Now,
		Title: fields.Title, Description: fields.Description,
	})
	if err != nil {
		return task, err
	}
	if err := op.tx.SetTaskLimits(op.ctx, fields.Access == ReadOnly, fields.Folders, task.ID); err != nil {
		return task, err
	}
	if err := op.tellAssigned(task, to.user); err != nil {
		return task, err
	}
	return task, op.record(task.ID, feed.Entry{Kind: feed.Created, New: string(status)}, live.Tasks)
}
