package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"belay/internal/api"
)

type askInput struct {
	Question  string   `json:"question" jsonschema:"Markdown, with the context that someone on a phone needs to answer"`
	Options   []string `json:"options,omitempty" jsonschema:"likely answers, offered as buttons"`
	Blocking  *bool    `json:"blocking,omitempty" jsonschema:"false if you can work on without the answer; true by default"`
	To        string   `json:"to,omitempty" jsonschema:"a role, or a member's name or address; by default your owner"`
	WantsFile bool     `json:"wants_file,omitempty" jsonschema:"true to ask for a file with the answer"`
}

func (s *session) ask(ctx context.Context, input askInput) (string, error) {
	task, err := s.about("")
	if err != nil {
		return "", err
	}
	question := api.NewQuestion{
		Question: input.Question, Options: input.Options, To: input.To, WantsFile: input.WantsFile,
		Blocking: input.Blocking == nil || *input.Blocking,
	}.Masked()
	var asked api.Question
	err = write(s, task, question, func(key string) (err error) {
		asked, err = s.client.Ask(ctx, task, question, key)
		return err
	})
	if err != nil {
		return "", err
	}
	return s.asked(asked), nil
}

// asked tells the agent what follows from its question.
func (s *session) asked(question api.Question) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.attempt != nil {
		s.attempt.Note("Asked " + question.To + ": " + question.Question)
	}
	switch s.lastQuestion = question.ID; {
	case question.Blocking && s.attempt != nil:
		return s.park(question)
	case question.Blocking:
		return fmt.Sprintf("Question %d went to %s, and %s waits for the answer. Call wait_for_answer now.", question.ID, question.To, question.Task)
	}
	return fmt.Sprintf("Question %d went to %s. Work on: the answer will come with a later reply, or from wait_for_answer.", question.ID, question.To)
}

type waitInput struct {
	QuestionID int64 `json:"question_id,omitempty" jsonschema:"by default your latest question"`
}

func (s *session) waitForAnswer(ctx context.Context, input waitInput) (string, error) {
	s.mutex.Lock()
	id, task := cmp.Or(input.QuestionID, s.lastQuestion), s.task
	s.mutex.Unlock()
	if s.attempt != nil && s.attempt.IsOver() {
		return "The task is parked. End your turn now: you will be started again with the answer.", nil
	}
	if id == 0 {
		return "", errors.New("this conversation has asked no question; call ask_human first")
	}
	for giveUp := time.Now().Add(s.pace.Wait); time.Now().Before(giveUp) && s.held() == task; {
		question, err := s.client.AwaitAnswer(ctx, id, time.Until(giveUp))
		if err != nil {
			return "", err
		}
		if question.State != api.QuestionOpen {
			s.mutex.Lock()
			s.told[id] = true
			s.mutex.Unlock()
			return describeQuestion(question), nil
		}
	}
	if s.held() != task {
		return fmt.Sprintf("Question %d has no answer.", id), nil
	}
	if s.attempt != nil {
		return fmt.Sprintf("Question %d has no answer yet. Work on, or if you cannot, ask it again as a blocking one.", id), nil
	}
	return fmt.Sprintf("Question %d has no answer yet. Call wait_for_answer again. If you stop instead, the task waits, and whoever takes it next gets the answer.", id), nil
}
