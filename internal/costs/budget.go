package costs

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
	"belay/internal/notice"
	"belay/internal/work"
)

const maxExplanation = 10_000

// SetBudget sets the live tokens that each of the project's tasks should stay
// within, as a person typed them. Nothing typed is no budget.
func (s *Service) SetBudget(ctx context.Context, in access.Scope, typed string) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		if err := in.RequireLead("set the budget"); err != nil {
			return err
		}
		tokens, err := readBudget(typed)
		if err != nil {
			return err
		}
		if err := tx.SaveBudget(ctx, in.Project.ID, tokens); err != nil {
			return err
		}
		summary := "removed the task budget"
		if tokens > 0 {
			summary = "set the task budget to " + Grouped(tokens) + " live tokens"
		}
		s.Hub.Announce(tx, in.Project.ID, live.Costs, live.Tasks)
		return feed.ProjectActivity(ctx, tx, in, summary)
	})
}

// Budget says how a task stands against the project's budget.
func (s *Service) Budget(ctx context.Context, in access.Scope, key string) (api.Budget, error) {
	task, err := work.Find(ctx, s.Store.Queries, in, key)
	if err != nil {
		return api.Budget{}, err
	}
	return budgetOf(ctx, s.Store.Queries, in.Project.ID, task.ID)
}

func budgetOf(ctx context.Context, q *db.Queries, project, task db.ID) (budget api.Budget, err error) {
	if budget.Limit, err = q.BudgetOf(ctx, project); err != nil {
		return budget, err
	}
	budget.Spent, err = q.LiveTokensOfTask(ctx, task)
	return budget, err
}

// watchBudget reports whether a task is over the budget, and tells the managers the first time.
func (s *Service) watchBudget(ctx context.Context, tx *db.Tx, in access.Scope, task db.Task) (bool, error) {
	budget, err := budgetOf(ctx, tx.Queries, in.Project.ID, task.ID)
	if err != nil || !budget.IsPassed() {
		return false, err
	}
	if added, err := tx.AddOverrun(ctx, task.ID); err != nil || added == 0 {
		return true, err
	}
	s.Hub.Announce(tx, in.Project.ID, live.Tasks)
	desk := notice.At(ctx, tx, s.Hub)
	_, managers, err := desk.Leads(in.Project.ID)
	if err != nil {
		return true, err
	}
	return true, desk.Tell(notice.Notice{
		Kind: notice.Overrun, Project: in.Project.ID, Task: task.ID, Headline: "A task went over its budget",
		Detail: "It has used " + Grouped(budget.Spent) + " live tokens, and the budget is " + Grouped(budget.Limit) + ". The work goes on.",
	}, managers...)
}

// Explain keeps an agent's reason for an overrun, in place of any earlier one.
func (s *Service) Explain(ctx context.Context, in access.Scope, key string, overrun api.Overrun) error {
	if err := in.RequireAgent("explain an overrun"); err != nil {
		return err
	}
	var form input.Form
	explanation := form.Text("explanation", overrun.Explanation, maxExplanation)
	if form.Err != nil {
		return form.Err
	}
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		task, err := heldTask(ctx, tx, in, key)
		if err != nil {
			return err
		}
		if task.ID == 0 {
			return api.Errorf(api.NotFound, "This agent has not worked on a task %.40q.", key)
		}
		if isOver, err := s.watchBudget(ctx, tx, in, task); err != nil {
			return err
		} else if !isOver {
			return api.Errorf(api.Conflict, "%s is not over its budget.", work.Key(in.Project, task.Number))
		}
		s.Hub.Announce(tx, in.Project.ID, live.Costs)
		return tx.ExplainOverrun(ctx, in.Name, explanation, task.ID)
	})
}
