package costs

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"belay/db"
	"belay/internal/access"
	"belay/internal/work"
)

const costliestShown = 10

// Report is a project's costs in a period. Each split adds up to Total.
type Report struct {
	Period
	Total     Spend
	Bars      []Bar
	Costliest []TaskEffort
	// ByAgent also has the agents that worked and reported nothing. In ByType,
	// the share with no name is outside any task.
	ByAgent, ByModel, ByType []Share
	Budget                   int64
}

// Bar is the live tokens of an hour or a day.
type Bar struct {
	Span
	Live int64
}

// TaskEffort is what a task took within the period.
type TaskEffort struct {
	Effort
	Key, Title string
	// IsOverBudget goes by all that the task ever spent.
	IsOverBudget bool
}

// Share is one row of a split.
type Share struct {
	Spend
	Name string
	// Agent is set in the split by agent, where names may repeat.
	Agent db.ID
}

// Report adds up a period.
func (s *Service) Report(ctx context.Context, in access.Scope, period Period) (Report, error) {
	report := Report{Period: period}
	pricer, err := s.pricer(ctx, in)
	if err != nil {
		return report, err
	}
	if report.Budget, err = s.Store.BudgetOf(ctx, in.Project.ID); err != nil {
		return report, err
	}
	var parts errgroup.Group
	parts.Go(func() error { return s.addSplits(ctx, in, pricer, &report) })
	parts.Go(func() (err error) {
		if report.Bars, err = s.bars(ctx, in, period); err == nil {
			report.Costliest, err = s.costliest(ctx, in, pricer, period)
		}
		return err
	})
	err = parts.Wait()
	return report, err
}

func (s *Service) addSplits(ctx context.Context, in access.Scope, p pricer, report *Report) error {
	since, until := report.stored()
	sums, err := s.Store.UsageSums(ctx, in.Project.ID, since, until)
	if err != nil {
		return err
	}
	atWork, err := s.Store.AgentsAtWork(ctx, in.Project.ID, since, until)
	agents, models, types := split{}, split{}, split{}
	for _, agent := range atWork {
		agents.of(p.agents[agent].Name, agent)
	}
	for _, sum := range sums {
		spend := p.price(sum.UsageOfTaskRow)
		report.Total.add(spend)
		agents.of(p.agents[sum.AgentID].Name, sum.AgentID).add(spend)
		models.of(sum.Model, 0).add(spend)
		types.of(sum.Type, 0).add(spend)
	}
	report.ByAgent, report.ByModel, report.ByType = agents.largestFirst(), models.largestFirst(), types.largestFirst()
	return err
}

type shareKey struct {
	name  string
	agent db.ID
}

type split map[shareKey]*Spend

func (s split) of(name string, agent db.ID) *Spend {
	key := shareKey{name, agent}
	if s[key] == nil {
		s[key] = &Spend{}
	}
	return s[key]
}

func (s split) largestFirst() []Share {
	shares := make([]Share, 0, len(s))
	for key, spend := range s {
		shares = append(shares, Share{*spend, key.name, key.agent})
	}
	slices.SortFunc(shares, func(a, b Share) int {
		return cmp.Or(cmp.Compare(b.Live(), a.Live()), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Agent, b.Agent))
	})
	return shares
}

func (s *Service) bars(ctx context.Context, in access.Scope, period Period) (bars []Bar, err error) {
	since, until := period.stored()
	quarters, err := s.Store.UsageQuarters(ctx, in.Project.ID, since, until)
	for _, step := range period.steps() {
		bar := Bar{Span: step}
		for ; len(quarters) > 0 && quarters[0].StartsAt.Before(step.Until); quarters = quarters[1:] {
			bar.Live += quarters[0].Live
		}
		bars = append(bars, bar)
	}
	return bars, err
}

func (s *Service) costliest(ctx context.Context, in access.Scope, p pricer, period Period) ([]TaskEffort, error) {
	since, until := period.stored()
	tasks, err := s.Store.CostliestTasks(ctx, in.Project.ID, since, until, costliestShown)
	efforts := make([]TaskEffort, len(tasks))
	for i, task := range tasks {
		past, err := s.history(ctx, task.ID)
		if err != nil {
			return nil, err
		}
		effort, err := s.effort(ctx, p, task.ID, past, period.Span)
		if err != nil {
			return nil, err
		}
		budget, err := budgetOf(ctx, s.Store.Queries, in.Project.ID, task.ID)
		if err != nil {
			return nil, err
		}
		efforts[i] = TaskEffort{effort, work.Key(in.Project, task.Number), task.Title, budget.IsPassed()}
	}
	return efforts, err
}
