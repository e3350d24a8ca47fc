package work

import (
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
)

// Detail is all of a task that its page shows above the tabs.
type Detail struct {
	Row
	Task        db.Task
	Attachments []db.File
	Blockers    []db.TaskRow
	// Dependants are the tasks that this one blocks.
	Dependants []db.TaskRow
	Questions  []Question
	// Report is the delivery under review, if there is one.
	Report db.Feed
}

// Detail returns the task with that key.
func (s *Service) Detail(ctx context.Context, in access.Scope, key string) (d Detail, err error) {
	if d.Task, err = Find(ctx, s.Store.Queries, in, key); err != nil {
		return d, err
	}
	row, err := s.Store.TaskRowByID(ctx, d.Task.ID)
	if err != nil {
		return d, err
	}
	rows, err := s.rowsOf(ctx, in, []db.TaskRow{row})
	if err != nil {
		return d, err
	}
	d.Row = rows[0]
	if d.Attachments, err = s.Store.TaskFiles(ctx, d.ID); err != nil {
		return d, err
	}
	if d.Blockers, err = s.Store.BlockersOf(ctx, d.ID); err != nil {
		return d, err
	}
	if d.Dependants, err = s.Store.TasksBlockedBy(ctx, d.ID); err != nil {
		return d, err
	}
	if d.Status == api.InReview {
		if d.Report, err = s.Store.LastReport(ctx, d.ID); ignoreMissing(err) != nil {
			return d, err
		}
	}
	questions, err := s.Store.TaskQuestions(ctx, d.ID)
	if err != nil {
		return d, err
	}
	d.Questions, err = s.allSeenBy(ctx, in, questions)
	return d, err
}

// Feed returns a page of a task's feed. Pages go back in time, and each reads forwards.
func (s *Service) Feed(ctx context.Context, task Detail, before db.ID) (db.Page[db.Feed], error) {
	entries, err := s.Store.TaskFeed(ctx, task.ID, before.OrNewest(), pageSize+1)
	page := db.PageOf(entries, pageSize, func(entry db.Feed) string { return entry.ID.String() })
	slices.Reverse(page.Rows)
	return page, err
}
