package work

import (
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
)

// Answer is what a person replies with: at least one of the three.
type Answer struct {
	// Option is one of those offered.
	Option  string
	Words   string
	Uploads []Upload
}

// Answer settles a question. The first answer wins.
func (s *Service) Answer(ctx context.Context, in access.Scope, id db.ID, answer Answer) error {
	var form input.Form
	text := form.OptionalText("answer", answer.Option+"\n\n"+answer.Words, maxText)
	if text == "" && len(answer.Uploads) == 0 {
		form.Refuse("answer", "Write an answer, choose an option or attach a file.")
	}
	if form.Err != nil {
		return form.Err
	}
	return s.settleByHand(ctx, in, id, func(op operation, question db.QuestionRow) error {
		if answer.Option != "" && !slices.Contains(question.OptionList, answer.Option) {
			return api.Invalidf("option", "That is not one of the options.")
		}
		if err := op.saveUploads(db.CreateFileParams{QuestionID: id}, answer.Uploads); err != nil {
			return err
		}
		if err := op.settle(question.TaskID, id, api.QuestionAnswered, text); err != nil {
			return err
		}
		return op.switchIfAllowed(question, text)
	})
}

// CloseQuestion settles a question without an answer; the agent decides by itself.
func (s *Service) CloseQuestion(ctx context.Context, in access.Scope, id db.ID) error {
	return s.settleByHand(ctx, in, id, func(op operation, question db.QuestionRow) error {
		return op.settle(question.TaskID, id, api.QuestionClosed, "")
	})
}

func (s *Service) settleByHand(ctx context.Context, in access.Scope, id db.ID, settle func(operation, db.QuestionRow) error) error {
	return s.write(ctx, in, func(op operation) error {
		question, err := op.tx.QuestionByID(ctx, op.Project.ID, id)
		switch {
		case db.IsMissing(err):
			return errNoQuestion
		case err != nil:
			return err
		case !op.InPerson() || !seenBy(op.Scope, question).MayAnswer:
			return api.Errorf(api.Forbidden, "Only those whom the question is for, and the organisation's owners and admins, can answer it.")
		case question.State != api.QuestionOpen:
			return api.Errorf(api.Conflict, "%s has %s this question already.", question.SettledBy, question.State)
		}
		if err := settle(op, question); err != nil {
			return err
		}
		return op.resume(question.TaskID, "")
	})
}

func (op operation) settle(task, question db.ID, state api.QuestionState, answer string) error {
	if err := op.tx.SettleQuestion(op.ctx, db.SettleQuestionParams{
		ID: question, State: state, Answer: answer, IsExternal: op.IsExternal(), SettledBy: op.Name, SettledAt: op.tx.Now,
	}); err != nil {
		return err
	}
	if err := op.tellSettled(question, state); err != nil {
		return err
	}
	return op.record(task, feed.Entry{Kind: feed.Settled, Subject: question, New: string(state), Body: answer}, live.Questions)
}

// resume ends a task's wait after its last blocking question or awaited
// approval: back to its agent, or if that is gone to the queue.
func (op operation) resume(id db.ID, reason string) error {
	task, err := op.tx.TaskByID(op.ctx, id)
	if err != nil || task.Status != api.Waiting {
		return err
	}
	open, err := op.tx.OpenQuestionsOfTask(op.ctx, id)
	if err != nil || slices.ContainsFunc(open, func(q db.OpenQuestionsOfTaskRow) bool { return q.IsBlocking }) {
		return err
	}
	if awaits, err := op.awaitsApproval(id); awaits || err != nil {
		return err
	}
	if _, err = op.tx.LiveClaimOfTask(op.ctx, id); db.IsMissing(err) {
		return op.offerAgain(task, reason)
	} else if err != nil {
		return err
	}
	return op.move(task, api.InProgress, "")
}

// closeMootQuestions keeps people from being asked what no longer matters: any
// question of a finished task, and a blocking one that nothing waits for.
func (op operation) closeMootQuestions(task db.Task, to api.Status) error {
	if !IsFinished(to) && (task.Status != api.Waiting || to == api.Waiting) {
		return nil
	}
	open, err := op.tx.OpenQuestionsOfTask(op.ctx, task.ID)
	if err != nil {
		return err
	}
	for _, question := range open {
		if !question.IsBlocking && !IsFinished(to) {
			continue
		}
		if err := op.settle(task.ID, question.ID, api.QuestionClosed, ""); err != nil {
			return err
		}
	}
	return nil
}
