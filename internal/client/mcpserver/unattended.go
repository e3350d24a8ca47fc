package mcpserver

import (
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
