package work

import (
	"context"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/live"
)

// Edit saves a form that showed the fields as base and came back as typed. What
// others changed meanwhile stays; a field that both changed is a Conflict.
func (s *Service) Edit(ctx context.Context, in access.Scope, key string, base, typed Fields) error {
	typed, err := typed.clean()
	if err != nil {
		return err
	}
	if base, err = base.clean(); err != nil {
		return api.Errorf(api.Invalid, "The form does not say what it started from. Open it again.")
	}
	return s.writeTask(ctx, in, key, func(op operation, task db.Task) error {
		saved, err := FieldsOf(ctx, op.tx.Queries, op.Scope, task)
		if err != nil {
			return err
		}
		merged, err := merge(base, typed, saved)
		if err != nil {
			return err
		}
		return op.edit(task, saved, merged)
	})
}

func merge(base, mine, theirs Fields) (Fields, error) {
	bases, others := base.Each(), theirs.Each()
	for i, field := range mine.Each() {
		switch was, other := *bases[i].Value, *others[i].Value; {
		case *field.Value == was:
			*field.Value = other
		case other != was && other != *field.Value:
			conflict := api.Errorf(api.Conflict, "Someone else changed the field “%s” while you were editing. "+
				"Their version is shown below yours; save again to replace it.", strings.ReplaceAll(field.Name, "_", " "))
			conflict.Field = field.Name
			return mine, conflict
		}
	}
	return mine, nil
}

// Patch changes the fields that are given, and then the status if that is.
func (s *Service) Patch(ctx context.Context, in access.Scope, key string, patch api.TaskEdit) error {
	if in.IsAgent() {
		return api.Errorf(api.Forbidden, "An agent cannot edit a task. It can comment on it, or propose a follow-up.")
	}
	_, err := writeOnce(ctx, s, in, call[api.TaskEdit]{"patch", key, patch}, func(op operation) (db.ID, error) {
		task, err := op.find(key)
		if err != nil {
			return 0, err
		}
		if patch.Version != 0 && patch.Version != task.Version {
			return 0, api.Errorf(api.Conflict, "%s was edited since: it is at version %d.", op.key(task), task.Version)
		}
		saved, err := FieldsOf(ctx, op.tx.Queries, op.Scope, task)
		if err != nil {
			return 0, err
		}
		wanted, err := patched(saved, patch)
		if err != nil {
			return 0, err
		}
		if err := op.edit(task, saved, wanted); err != nil || patch.Status == nil {
			return 0, err
		}
		return 0, op.moveByHand(key, *patch.Status, "")
	})
	return err
}

func patched(fields Fields, patch api.TaskEdit) (Fields, error) {
	given := func(value *string, otherwise string) string {
		if value == nil {
			return otherwise
		}
		return *value
	}
	fields.Title, fields.Description = given(patch.Title, fields.Title), given(patch.Description, fields.Description)
	fields.Type, fields.Priority = given(patch.Type, fields.Type), given(patch.Priority, fields.Priority)
	if patch.BlockedBy != nil {
		fields.BlockedBy = strings.Join(*patch.BlockedBy, ", ")
	}
	if patch.ReadOnly != nil {
		fields.Access = AccessOf(*patch.ReadOnly)
	}
	if patch.Folders != nil {
		fields.Folders = strings.Join(*patch.Folders, ", ")
	}
	if patch.Role != nil || patch.Assignee != nil {
		var err error
		if fields.Assignee, err = RoleOrPerson(given(patch.Role, ""), given(patch.Assignee, "")); err != nil {
			return fields, err
		}
	}
	return fields.clean()
}

// RoleOrPerson makes Fields.Assignee from the two fields that the API has for it.
func RoleOrPerson(role, person string) (string, error) {
	if role != "" && person != "" {
		return "", api.Invalidf("role", "A task is for a role or for a person, not both.")
	}
	return role + person, nil
}

// edit saves the wanted fields and records each change.
func (op operation) edit(task db.Task, saved, wanted Fields) error {
	if wanted == saved {
		return nil
	}
	if err := op.saveFields(task, saved, wanted); err != nil {
		return err
	}
	task, err := op.tx.TaskByID(op.ctx, task.ID)
	if err != nil {
		return err
	}
	// Read back, so that the feed has names and keys in their proper spelling.
	now, err := FieldsOf(op.ctx, op.tx.Queries, op.Scope, task)
	if err != nil {
		return err
	}
	before := saved.Each()
	for i, field := range now.Each() {
		entry := feed.Entry{Kind: feed.Edited, Field: field.Name, Old: *before[i].Value, New: *field.Value}
		if entry.Old == entry.New {
			continue
		}
		if field.Name == "description" {
			entry.Old, entry.New = "", describeRewrite(entry.Old, entry.New)
		}
		if err := op.record(task.ID, entry, live.Tasks); err != nil {
			return err
		}
	}
	return op.requeueIfAbandoned(task)
}

// describeRewrite is all that the feed keeps of an edit to long text.
func describeRewrite(before, after string) string {
	switch {
	case before == "":
		return "added"
	case after == "":
		return "removed"
	}
	return "rewritten"
}

func (op operation) saveFields(task db.Task, saved, wanted Fields) (err error) {
	to := addressee{task.RoleID, task.AssigneeID}
	if wanted.Assignee != saved.Assignee {
		if to, err = findAddressee(op.ctx, op.tx.Queries, op.Scope, "assignee", wanted.Assignee); err != nil {
			return err
		}
		if err := op.tellReassigned(task, to.user); err != nil {
			return err
		}
		if err := op.tx.ResetAttempts(op.ctx, task.ID); err != nil {
			return err
		}
	}
	if wanted.BlockedBy != saved.BlockedBy {
		if err := op.setBlockers(task, wanted.BlockedBy); err != nil {
			return err
		}
	}
	if wanted.Title != saved.Title || wanted.Description != saved.Description {
		if err := op.tx.SetTaskText(op.ctx, db.SetTaskTextParams{
			ID: task.ID, Title: wanted.Title, Description: wanted.Description, IsExternal: task.IsExternal || op.IsExternal(),
		}); err != nil {
			return err
		}
	}
	if err := op.tx.SetTaskLimits(op.ctx, wanted.Access == ReadOnly, wanted.Folders, task.ID); err != nil {
		return err
	}
	return op.tx.SetTaskFields(op.ctx, db.SetTaskFieldsParams{
		ID: task.ID, Type: wanted.Type, Priority: priorityNamed(wanted.Priority), RoleID: to.role, AssigneeID: to.user, UpdatedAt: op.tx.Now,
	})
}
