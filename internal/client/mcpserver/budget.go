package mcpserver

import (
	"context"
	"fmt"

	"belay/internal/api"
	"belay/internal/client/usage"
)

// overrunNotice returns what the agent is told of a task that it delivered over
// the budget, or "". The work is delivered either way, so no fault here counts.
func (s *session) overrunNotice(ctx context.Context, task string) string {
	ctx, cancel := context.WithTimeout(ctx, newsTimeout)
	defer cancel()
	_ = usage.Meter{Connection: s.connection, Program: s.program, Send: s.hasty.RecordUsage}.Deliver(ctx)
	budget, err := s.hasty.Budget(ctx, task)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.overrun = ""; err != nil || !budget.IsPassed() {
		return ""
	}
	s.overrun = task
	return fmt.Sprintf("Your report is noted, but %s went over its budget: it used %d live tokens, and the budget is %d. Explain the overrun in your report: "+
		"call report once more now, with only the explanation as the summary.", task, budget.Spent, budget.Limit)
}

// awaitedExplanation returns the task that the next report is to explain, or "".
func (s *session) awaitedExplanation() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.overrun
}

func (s *session) explain(ctx context.Context, task, explanation string) (string, error) {
	return "The explanation stands with your report on " + task + ". Nothing more is needed on it.", s.client.ExplainOverrun(ctx, task, api.Overrun{Explanation: explanation})
}
