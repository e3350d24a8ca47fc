package commandlog

import (
	"context"
	"iter"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
)

// PageSize is how many calls a page shows.
const PageSize = 50

// Window is how far back an organisation's plan lets its log be viewed. The zero Window is all of it.
type Window struct {
	Days int64
	From db.Time
}

func (s *Service) window(ctx context.Context, in access.Scope) (Window, error) {
	days, err := s.Store.OrgLogDays(ctx, in.Project.OrgID)
	if err != nil || days == 0 {
		return Window{}, err
	}
	return Window{days, s.Store.Now().Plus(-time.Duration(days) * 24 * time.Hour)}, nil
}

// Page is some calls, the latest first.
type Page struct {
	Calls []Call
	// Next is where the following page starts; it is zero on the last.
	Next   db.CallKey
	Window Window
}

// List returns one page of the calls that the filter chooses.
func (s *Service) List(ctx context.Context, in access.Scope, filter db.CommandFilter) (Page, error) {
	return s.page(ctx, in, filter, PageSize)
}

// all yields every call that the filter chooses. Between pages it holds nothing
// of the database, so a slow reader delays nobody.
func (s *Service) all(ctx context.Context, in access.Scope, filter db.CommandFilter) iter.Seq2[Call, error] {
	const size = 250
	return func(yield func(Call, error) bool) {
		for filter.Before = (db.CallKey{}); ; {
			page, err := s.page(ctx, in, filter, size)
			if err != nil {
				yield(Call{}, err)
				return
			}
			for _, call := range page.Calls {
				if !yield(call, nil) {
					return
				}
			}
			if filter.Before = page.Next; page.Next.ID == 0 {
				return
			}
		}
	}
}

func (s *Service) page(ctx context.Context, in access.Scope, filter db.CommandFilter, size int) (page Page, err error) {
	if page.Window, err = s.window(ctx, in); err != nil {
		return page, err
	}
	if page.Window.Days > 0 && filter.From.Before(page.Window.From.Time) {
		filter.From = page.Window.From
	}
	keys, err := s.Store.FindCalls(ctx, in.Project.ID, filter, size+1)
	if err != nil {
		return page, err
	}
	if len(keys) > size {
		keys, page.Next = keys[:size], keys[size-1]
	}
	ids := make([]db.ID, len(keys))
	for i, key := range keys {
		ids[i] = key.ID
	}
	page.Calls, err = s.calls(ctx, ids)
	return page, err
}

// Get returns one call.
func (s *Service) Get(ctx context.Context, in access.Scope, id db.ID) (Call, error) {
	window, err := s.window(ctx, in)
	if err != nil {
		return Call{}, err
	}
	calls, err := s.calls(ctx, []db.ID{id})
	switch {
	case err != nil:
		return Call{}, err
	case calls[0].ProjectID != in.Project.ID:
		return Call{}, api.Errorf(api.NotFound, "There is no such command in this project.")
	case window.Days > 0 && calls[0].CalledAt.Before(window.From.Time):
		return Call{}, api.Errorf(api.Forbidden, "This command is older than the organisation's plan shows. It is kept, and returns if the limit is lifted.")
	}
	return calls[0], nil
}

// calls returns a Call for each id, empty if that is no call.
func (s *Service) calls(ctx context.Context, ids db.IDs) ([]Call, error) {
	calls := make([]Call, len(ids))
	byID := make(map[db.ID]*Call, len(ids))
	for i, id := range ids {
		byID[id] = &calls[i]
	}
	for row, err := range s.Store.Calls(ctx, ids) {
		if err != nil {
			return nil, err
		}
		byID[row.ID].CommandLog = *row
	}
	for news, err := range s.Store.NewsOfCalls(ctx, ids) {
		if err != nil {
			return nil, err
		}
		call := byID[news.CallID]
		call.News = append(call.News, *news)
	}
	return calls, nil
}
