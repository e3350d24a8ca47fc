package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"belay/internal/api"
	"belay/internal/client/conversation"
)

// leave ends a runner's attempt with an outcome, which the runner delivers.
func (s *session) leave(outcome conversation.Outcome, words string) (string, error) {
	if strings.TrimSpace(words) == "" {
		return "", errors.New("its text is missing")
	}
	return "Noted. End your turn now: Belay saves your work and delivers this.", s.attempt.Conclude(outcome)
}

// park ends a runner's attempt at a blocking question, so that nothing is spent on waiting.
func (s *session) park(question api.Question) string {
	// If this comes second, the attempt is over all the same.
	_ = s.attempt.Conclude(conversation.Outcome{Release: &api.Release{Parked: true, Reason: "Parked until the question is answered."}})
	return fmt.Sprintf("Question %d went to %s, and %s is parked. End your turn now: you will be started again with the answer.", question.ID, question.To, question.Task)
}

type switchInput struct {
	Reason string `json:"reason" jsonschema:"what you would change and why, for the person who decides"`
}

func (s *session) requestWriting(ctx context.Context, input switchInput) (string, error) {
	task, err := s.about("")
	if err != nil {
		return "", err
	}
	request := api.SwitchRequest{Reason: input.Reason}.Masked()
	var reply api.Switch
	err = write(s, task, request, func(key string) (err error) {
		reply, err = s.client.AskToWrite(ctx, task, request, key)
		return err
	})
	switch {
	case err != nil:
		return "", err
	case reply.Question != nil:
		return s.asked(*reply.Question), nil
	}
	return task + " is a writing task now.", s.refreshLimits(ctx, task)
}

// refreshLimits tells the hook what the task allows now.
func (s *session) refreshLimits(ctx context.Context, task string) error {
	standing, err := s.hasty.AwaitStanding(ctx, task, 0, 0)
	if err != nil || !standing.Held {
		return err
	}
	return s.conversation.Limit(standing.Limits)
}
