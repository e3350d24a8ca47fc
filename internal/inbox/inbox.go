// Package inbox gathers what waits for one person across their projects.
package inbox

import (
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/approvals"
	"belay/internal/work"
)

// tasksShown bounds each list of tasks; the rest are a link away.
const tasksShown = 20

// Service is the package's reads.
type Service struct {
	Store     *db.Store
	Work      *work.Service
	Approvals *approvals.Service
}

// Counts are the sidebar's numbers.
type Counts struct {
	// NeedsYou covers all the person's projects, and the rest the one that is open.
	NeedsYou, InReview, Questions, Approvals int64
}

// share is how much of what waits in a project is for the person.
type share struct {
	approvals, questions, inReview, blocked, assigned int64
}

func shareOf(in access.Scope, waiting db.WaitingCountsRow) share {
	own := share{approvals: waiting.OwnApprovals, questions: waiting.OwnQuestions, blocked: waiting.OwnBlocked, assigned: waiting.OwnQueued}
	if in.Admin {
		own.questions += waiting.StrayQuestions
	}
	if in.Leads {
		own.approvals, own.inReview, own.blocked = waiting.Approvals, waiting.InReview, waiting.Blocked
	}
	return own
}

func (s share) total() int64 { return s.approvals + s.questions + s.inReview + s.blocked + s.assigned }

// waiting returns what waits in each of the projects, in their order.
func (s *Service) waiting(ctx context.Context, projects []access.Scope) ([]db.WaitingCountsRow, error) {
	if len(projects) == 0 {
		return nil, nil
	}
	rows, err := s.Store.WaitingCounts(ctx, projects[0].User)
	ordered := make([]db.WaitingCountsRow, len(projects))
	for _, row := range rows {
		if i := slices.IndexFunc(projects, func(in access.Scope) bool { return in.Project.ID == row.ProjectID }); i >= 0 {
			ordered[i] = row
		}
	}
	return ordered, err
}

// Count counts over one person's projects, of which open may be one.
func (s *Service) Count(ctx context.Context, projects []access.Scope, open *access.Scope) (counts Counts, err error) {
	rows, err := s.waiting(ctx, projects)
	for i, waiting := range rows {
		counts.NeedsYou += shareOf(projects[i], waiting).total()
		if open != nil && open.Project.ID == waiting.ProjectID {
			counts.InReview, counts.Questions, counts.Approvals = waiting.InReview, waiting.Questions, waiting.Approvals
		}
	}
	return counts, err
}

// Pile is what waits for the person in one project.
type Pile struct {
	In        access.Scope
	Approvals []approvals.Request
	Questions []work.Question
	// Tasks has no empty column.
	Tasks []work.Column
}

// Gather returns a pile for each of one person's projects in which anything waits for them.
func (s *Service) Gather(ctx context.Context, projects []access.Scope) ([]Pile, error) {
	rows, err := s.waiting(ctx, projects)
	if err != nil {
		return nil, err
	}
	var piles []Pile
	for i, waiting := range rows {
		if own := shareOf(projects[i], waiting); own.total() > 0 {
			pile, err := s.pile(ctx, projects[i], own)
			if err != nil {
				return nil, err
			}
			piles = append(piles, pile)
		}
	}
	return piles, nil
}

func (s *Service) pile(ctx context.Context, in access.Scope, own share) (pile Pile, err error) {
	pile.In = in
	if pile.Approvals, err = s.Approvals.Pending(ctx, in); err != nil {
		return pile, err
	}
	pile.Approvals = slices.DeleteFunc(pile.Approvals, func(request approvals.Request) bool { return !request.MayDecide })
	if pile.Questions, err = s.Work.OpenQuestions(ctx, in, work.Mine); err != nil {
		return pile, err
	}
	for _, column := range []work.Column{
		{Status: api.InReview, Count: own.inReview}, {Status: api.Blocked, Count: own.blocked}, {Status: api.Queued, Count: own.assigned},
	} {
		if column.Count == 0 {
			continue
		}
		search := db.TaskSearch{Status: column.Status, ByUrgency: true, Limit: tasksShown}
		if column.Status == api.Queued || !in.Leads {
			search.Assignee = in.User
		}
		if column.Rows, err = s.Work.Search(ctx, in, search); err != nil {
			return pile, err
		}
		pile.Tasks = append(pile.Tasks, column)
	}
	return pile, nil
}
