package work

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
)

// What a task's agent may do, as Fields.Access says it.
const (
	Writing  = "writing"
	ReadOnly = "read_only"
)

// The options of the question that asks for the switch.
const (
	allowWriting = "Allow writing"
	stayReadOnly = "Keep it read-only"
)

const maxFolders = 2000 // characters

// AccessOf names the API's read_only.
func AccessOf(isReadOnly bool) string {
	if isReadOnly {
		return ReadOnly
	}
	return Writing
}

func limitsOf(task db.Task) api.Limits {
	limits := api.Limits{ReadOnly: task.IsReadOnly}
	if task.Folders != "" {
		limits.Folders = strings.Split(task.Folders, ", ")
	}
	return limits
}

// cleanFolders spells a list of folders one way.
func cleanFolders(form *input.Form, list string) string {
	var folders []string
	for folder := range strings.SplitSeq(form.OptionalLine("folders", list, maxFolders), ",") {
		if folder = strings.TrimSpace(folder); folder == "" {
			continue
		}
		switch clean, isInside := repositoryPath(folder); {
		case !isInside:
			form.Refuse("folders", "%q is not inside the repository. Name folders from its root, such as docs or src/cart.", folder)
		case strings.Contains(clean, "*"):
			form.Refuse("folders", "%q is a pattern. Name the folder itself, which covers all that is in it.", folder)
		case !slices.Contains(folders, clean):
			folders = append(folders, clean)
		}
	}
	return strings.Join(folders, ", ")
}

// AskToWrite makes the read-only task that the conversation holds a writing one
// if the project leaves that to agents, and otherwise asks a person.
func (s *Service) AskToWrite(ctx context.Context, in access.Scope, key string, request api.SwitchRequest) (api.Switch, error) {
	var form input.Form
	reason := form.Text("reason", request.Reason, maxText)
	if form.Err != nil {
		return api.Switch{}, form.Err
	}
	id, err := writeOnce(ctx, s, in, call[api.SwitchRequest]{"switch", key, request}, func(op operation) (db.ID, error) {
		task, err := op.hold(key)
		switch {
		case err != nil || !task.IsReadOnly:
			return 0, err
		case op.Project.IsSwitchFree:
			return 0, op.allowWriting(task, reason)
		}
		id, err := op.ask(task, api.NewQuestion{
			Question: fmt.Sprintf("%s is read-only. May it become a writing task?\n\n%s", op.key(task), reason),
			Options:  []string{allowWriting, stayReadOnly}, Blocking: true,
		})
		if err != nil {
			return 0, err
		}
		return id, op.tx.MarkSwitchQuestion(ctx, id)
	})
	if err != nil || id == 0 {
		return api.Switch{}, err
	}
	question, err := s.AwaitAnswer(ctx, in, id, 0)
	return api.Switch{Question: &question}, err
}

// switchIfAllowed carries out an answer that allows the switch.
func (op operation) switchIfAllowed(question db.QuestionRow, answer string) error {
	choice, _, _ := strings.Cut(answer, "\n")
	isSwitch, err := op.tx.IsSwitchQuestion(op.ctx, question.ID)
	if err != nil || !isSwitch || !strings.EqualFold(strings.TrimSpace(choice), allowWriting) {
		return err
	}
	task, err := op.tx.TaskByID(op.ctx, question.TaskID)
	if err != nil || !task.IsReadOnly {
		return err
	}
	return op.allowWriting(task, "")
}

func (op operation) allowWriting(task db.Task, reason string) error {
	if err := op.tx.SetTaskLimits(op.ctx, false, task.Folders, task.ID); err != nil {
		return err
	}
	if err := op.tx.SetTaskFields(op.ctx, db.SetTaskFieldsParams{ // as an edit, it counts a version
		ID: task.ID, Type: task.Type, Priority: task.Priority, RoleID: task.RoleID, AssigneeID: task.AssigneeID, UpdatedAt: op.tx.Now,
	}); err != nil {
		return err
	}
	return op.record(task.ID, feed.Entry{Kind: feed.Edited, Field: "access", Old: ReadOnly, New: Writing, Body: reason}, live.Tasks)
}

// SetSwitchFree says whether agents may make a read-only task a writing one by themselves.
func (s *Service) SetSwitchFree(ctx context.Context, in access.Scope, isFree bool) error {
	return s.write(ctx, in, func(op operation) error {
		if err := op.RequireLead("change how read-only tasks are switched"); err != nil || isFree == op.Project.IsSwitchFree {
			return err
		}
		if err := op.tx.SetSwitchFree(ctx, isFree, op.Project.ID); err != nil {
			return err
		}
		summary := "made agents ask before a read-only task becomes a writing one"
		if isFree {
			summary = "let agents make a read-only task a writing one by themselves"
		}
		op.hub.Announce(op.tx, op.Project.ID, live.Rules)
		return feed.ProjectActivity(ctx, op.tx, op.Scope, summary)
	})
}
