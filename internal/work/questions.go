package work

import (
	"context"
	"slices"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
)

const (
	maxOptions       = 12
	maxOption        = 1000
	maxOpenQuestions = 20 // on one task
)

var errNoQuestion = api.Errorf(api.NotFound, "There is no such question.")

// Ask puts a question from the conversation that holds the task.
func (s *Service) Ask(ctx context.Context, in access.Scope, key string, asked api.NewQuestion) (api.Question, error) {
	asked, err := cleanQuestion(asked)
	if err != nil {
		return api.Question{}, err
	}
	id, err := writeOnce(ctx, s, in, call[api.NewQuestion]{"ask", key, asked}, func(op operation) (db.ID, error) {
		task, err := op.hold(key)
		if err != nil {
			return 0, err
		}
		return op.ask(task, asked)
	})
	if err != nil {
		return api.Question{}, err
	}
	return s.AwaitAnswer(ctx, in, id, 0)
}

func cleanQuestion(asked api.NewQuestion) (api.NewQuestion, error) {
	var form input.Form
	asked.Question = form.Text("question", asked.Question, maxText)
	asked.To = form.OptionalLine("to", asked.To, maxLine)
	if len(asked.Options) > maxOptions {
		return asked, api.Invalidf("options", "A question can offer at most %d options.", maxOptions)
	}
	var options []string
	for _, option := range asked.Options {
		if option = form.OptionalLine("options", option, maxOption); option != "" && !slices.Contains(options, option) {
			options = append(options, option)
		}
	}
	asked.Options = options
	return asked, form.Err
}

func (op operation) ask(task db.Task, asked api.NewQuestion) (db.ID, error) {
	open, err := op.tx.OpenQuestionsOfTask(op.ctx, task.ID)
	if err != nil {
		return 0, err
	}
	if len(open) >= maxOpenQuestions {
		return 0, api.Errorf(api.Conflict, "%s has %d open questions already. Wait for answers before asking more.", op.key(task), len(open))
	}
	to := addressee{user: op.User}
	if asked.To != "" {
		if to, err = findAddressee(op.ctx, op.tx.Queries, op.Scope, "to", asked.To); err != nil {
			return 0, err
		}
	}
	id, err := op.tx.CreateQuestion(op.ctx, db.CreateQuestionParams{
		ProjectID: op.Project.ID, TaskID: task.ID, AgentID: op.Agent, ToUserID: to.user, ToRoleID: to.role,
		IsBlocking: asked.Blocking, IsFileWanted: asked.WantsFile, CreatedAt: op.tx.Now, OptionList: asked.Options, Body: asked.Question,
	})
	if err != nil {
		return 0, err
	}
	if err := op.tellAsked(task, id, asked); err != nil {
		return 0, err
	}
	if err := op.record(task.ID, feed.Entry{Kind: feed.Asked, Subject: id, Body: asked.Question}, live.Questions); err != nil || !asked.Blocking {
		return id, err
	}
	return id, op.move(task, api.Waiting, "")
}

// AwaitAnswer returns a question as soon as it is settled, or as it stands after the wait.
func (s *Service) AwaitAnswer(ctx context.Context, in access.Scope, id db.ID, wait time.Duration) (api.Question, error) {
	var row db.QuestionRow
	err := in.Await(ctx, s.Store, s.Hub, live.Questions, wait, func() (done bool, err error) {
		if row, err = s.Store.QuestionByID(ctx, in.Project.ID, id); db.IsMissing(err) {
			return false, errNoQuestion
		}
		return row.State != api.QuestionOpen, err
	})
	if err != nil {
		return api.Question{}, err
	}
	return s.briefQuestion(ctx, in, row)
}

// Question is a question as one person sees it.
type Question struct {
	db.QuestionRow
	Files []db.File
	// IsMine is true when it is addressed to the person, or has fallen to them
	// as an admin because nobody is left to address.
	IsMine    bool
	MayAnswer bool
}

func seenBy(in access.Scope, row db.QuestionRow) Question {
	isAddressee := slices.Contains(row.AddresseeList, in.User.String())
	return Question{QuestionRow: row, IsMine: isAddressee || (in.Admin && len(row.AddresseeList) == 0), MayAnswer: isAddressee || in.Admin}
}

func (s *Service) allSeenBy(ctx context.Context, in access.Scope, rows []db.QuestionRow) (questions []Question, err error) {
	for _, row := range rows {
		question := seenBy(in, row)
		if row.State == api.QuestionAnswered {
			if question.Files, err = s.Store.QuestionFiles(ctx, row.ID); err != nil {
				return nil, err
			}
		}
		questions = append(questions, question)
	}
	return questions, nil
}

// Whose picks questions by whom they are for.
type Whose bool

// The choices.
const (
	Everyones Whose = false
	Mine      Whose = true
)

// OpenQuestions returns a project's open questions, blocking ones first.
func (s *Service) OpenQuestions(ctx context.Context, in access.Scope, whose Whose) ([]Question, error) {
	rows, err := s.Store.OpenQuestions(ctx, in.Project.ID)
	if err != nil {
		return nil, err
	}
	questions, err := s.allSeenBy(ctx, in, rows)
	return slices.DeleteFunc(questions, func(q Question) bool { return whose == Mine && !q.IsMine }), err
}

// SettledQuestions returns a page of those that were answered or closed, newest first.
func (s *Service) SettledQuestions(ctx context.Context, in access.Scope, whose Whose, before db.ID) (page db.Page[Question], err error) {
	const size = 20
	var rows []db.QuestionRow
	if whose == Mine {
		rows, err = s.Store.SettledQuestionsTo(ctx, db.SettledQuestionsToParams{
			ProjectID: in.Project.ID, UserID: in.User, Before: before.OrNewest(), Most: size + 1,
		})
	} else {
		rows, err = s.Store.SettledQuestions(ctx, in.Project.ID, before.OrNewest(), size+1)
	}
	if err != nil {
		return page, err
	}
	questions, err := s.allSeenBy(ctx, in, rows)
	return db.PageOf(questions, size, func(q Question) string { return q.ID.String() }), err
}
