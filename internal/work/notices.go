package work

import (
	"slices"

	"belay/db"
	"belay/internal/api"
	"belay/internal/notice"
)

// moveWords follow the name of whoever moved a task to a status.
var moveWords = map[api.Status]string{
	api.Backlog:    " moved a task to the backlog",
	api.Queued:     " queued a task",
	api.InProgress: " started work",
	api.Waiting:    " is waiting for a human",
	api.Blocked:    " marked a task as blocked",
	api.InReview:   " delivered work for review",
	api.Done:       " accepted the work",
	api.Cancelled:  " cancelled a task",
}

func (op operation) desk() notice.Desk { return notice.At(op.ctx, op.tx, op.hub) }

// tell leaves out a person who is acting themselves.
func (op operation) tell(task db.Task, n notice.Notice, readers ...db.ID) error {
	n.Project, n.Task, n.Headline = task.ProjectID, task.ID, op.Name+n.Headline
	readers = slices.DeleteFunc(readers, func(reader db.ID) bool { return reader == 0 || (reader == op.User && op.InPerson()) })
	return op.desk().Tell(n, readers...)
}

func (op operation) tellAssigned(task db.Task, assignee db.ID) error {
	if assignee == 0 {
		return nil
	}
	return op.tell(task, notice.Notice{Kind: notice.Assignment, Subject: task.ID, Headline: " assigned you a task"}, assignee)
}

func (op operation) tellReassigned(task db.Task, assignee db.ID) error {
	if assignee == task.AssigneeID {
		return nil
	}
	if err := op.desk().Settle(notice.Assignment, task.ID, "Reassigned by "+op.Name); err != nil {
		return err
	}
	return op.tellAssigned(task, assignee)
}

// tellAsked tells those whom a question is for, or with none the admins.
func (op operation) tellAsked(task db.Task, question db.ID, asked api.NewQuestion) error {
	readers, err := op.tx.QuestionAddressees(op.ctx, question)
	if err == nil && len(readers) == 0 {
		readers, _, err = op.desk().Leads(task.ProjectID)
	}
	if err != nil {
		return err
	}
	headline := " has a question"
	if asked.Blocking {
		headline = " is waiting for an answer"
	}
	return op.tell(task, notice.Notice{Kind: notice.Question, Subject: question, Headline: headline, Detail: asked.Question}, readers...)
}

func (op operation) tellSettled(question db.ID, state api.QuestionState) error {
	outcome := "Closed by "
	if state == api.QuestionAnswered {
		outcome = "Answered by "
	}
	return op.desk().Settle(notice.Question, question, outcome+op.Name)
}

func (op operation) tellPullRequest(task db.Task, link string) error {
	if link == "" || link == task.PullRequest {
		return nil
	}
	return op.tell(task, notice.Notice{Kind: notice.PullRequest, Headline: " opened a pull request", Detail: link})
}

func isHalted(status api.Status) bool { return status == api.Blocked || status == api.InReview }

// tellMoved tells the managers of a task that only a person can move on, and
// the project's Slack channel of any move.
func (op operation) tellMoved(task db.Task, to api.Status, blockedReason string) error {
	if to == task.Status {
		return nil
	}
	if err := op.settleMoved(task, to); err != nil {
		return err
	}
	if task.Status == api.Waiting && to == api.InProgress {
		return op.tell(task, notice.Notice{Kind: notice.Move, Headline: " let the work go on"})
	}
	if !isHalted(to) {
		return op.tell(task, notice.Notice{Kind: notice.Move, Headline: moveWords[to]})
	}
	_, readers, err := op.desk().Leads(task.ProjectID)
	if err != nil {
		return err
	}
	if to == api.Blocked {
		readers = append(readers, task.AssigneeID)
	}
	return op.tell(task, notice.Notice{Kind: notice.Halt, Subject: task.ID, Headline: moveWords[to], Detail: blockedReason}, readers...)
}

func (op operation) settleMoved(task db.Task, to api.Status) error {
	outcome := "Moved on by " + op.Name
	switch to {
	case api.InProgress:
		outcome = "Started by " + op.Name
	case api.Done:
		outcome = "Accepted by " + op.Name
	case api.Cancelled:
		outcome = "Cancelled by " + op.Name
	}
	if isHalted(task.Status) {
		if err := op.desk().Settle(notice.Halt, task.ID, outcome); err != nil {
			return err
		}
	}
	if IsFinished(to) || (to == api.InProgress && op.InPerson() && op.User == task.AssigneeID) {
		return op.desk().Settle(notice.Assignment, task.ID, outcome)
	}
	return nil
}
