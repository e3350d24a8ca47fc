package mcpserver

import (
	"context"

	"belay/internal/api"
)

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
	s.limiting.Lock()
	defer s.limiting.Unlock()
	standing, err := s.hasty.AwaitStanding(ctx, task, 0, 0)
	if err != nil || !standing.Held {
		return err
	}
	return s.conversation.Limit(standing.Limits)
}
