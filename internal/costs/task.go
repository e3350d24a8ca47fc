package costs

import (
	"context"
	"slices"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
)

// A task is unusual when it spent unusualFactor times the median of the latest
// delivered tasks, of which there must be leastHistory.
const (
	unusualFactor = 3
	leastHistory  = 5
	mostHistory   = 100
)

// Effort is what was spent on a task in some stretch of time.
type Effort struct {
	Spend
	Working time.Duration
	// Silent names the agents that held the task and reported no usage.
	Silent []string
}

// OnTask is what a task's page shows of costs.
type OnTask struct {
	Effort
	// WasHeld is false while no agent has taken the task.
	WasHeld bool
	// Attempts are there once the task was sent back from review.
	Attempts []Effort
	// Usual is the project's median of live tokens, if this task is far above it.
	Usual   int64
	Budget  api.Budget
	Overrun db.Overrun
}

// OnTask returns the costs of one of the project's tasks.
func (s *Service) OnTask(ctx context.Context, in access.Scope, task db.Task) (OnTask, error) {
	past, err := s.history(ctx, task.ID)
	if err != nil || len(past.claims) == 0 {
		return OnTask{}, err
	}
	pricer, err := s.pricer(ctx, in)
	if err != nil {
		return OnTask{}, err
	}
	card := OnTask{WasHeld: true}
	for _, span := range past.attempts() {
		effort, err := s.effort(ctx, pricer, task.ID, past, span)
		if err != nil {
			return card, err
		}
		card.add(effort.Spend)
		card.Working, card.Silent = card.Working+effort.Working, union(card.Silent, effort.Silent)
		if len(past.returns) > 0 {
			card.Attempts = append(card.Attempts, effort)
		}
	}
	if card.Budget, err = budgetOf(ctx, s.Store.Queries, in.Project.ID, task.ID); err != nil {
		return card, err
	}
	if card.Overrun, err = s.Store.OverrunOf(ctx, task.ID); err != nil && !db.IsMissing(err) {
		return card, err
	}
	others, err := s.Store.LiveTokensOfDeliveredTasks(ctx, in.Project.ID, task.ID, mostHistory)
	if slices.Sort(others); len(others) >= leastHistory && card.Live() >= unusualFactor*others[len(others)/2] {
		card.Usual = others[len(others)/2]
	}
	return card, err
}

func (s *Service) effort(ctx context.Context, p pricer, task db.ID, past history, span Span) (Effort, error) {
	since, until := span.stored()
	rows, err := s.Store.UsageOfTask(ctx, task, since, until)
	effort := Effort{Working: past.working(span)}
	for _, row := range rows {
		effort.add(p.price(row))
	}
	for _, claim := range past.claims {
		isWithin := !claim.StartedAt.Before(span.Since) && claim.StartedAt.Before(span.Until)
		if isWithin && !slices.ContainsFunc(rows, func(row db.UsageOfTaskRow) bool { return row.AgentID == claim.AgentID }) {
			effort.Silent = union(effort.Silent, []string{p.agents[claim.AgentID].Name})
		}
	}
	return effort, err
}
