package notify

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
)

var errNoNotice = api.Errorf(api.NotFound, "There is no such notification.")

// Entry is an item in one person's notification centre.
type Entry struct {
	Item
	IsUnread bool
}

// Centre returns a page of the person's notices, newest first. Those of a
// project that they have left are not among them.
func (s *Service) Centre(ctx context.Context, person access.Actor, before db.ID, size int) (db.Page[Entry], error) {
	rows, err := s.Store.NoticesOfReader(ctx, person.User, before.OrNewest(), int64(size+1))
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entries[i] = Entry{Item{row.NoticeRow}, row.IsUnread}
	}
	return db.PageOf(entries, size, func(e Entry) string { return e.ID.String() }), err
}

// Unread counts the person's unread notices, up to 100.
func (s *Service) Unread(ctx context.Context, person access.Actor) (int64, error) {
	return s.Store.UnreadCount(ctx, person.User)
}

// Read marks one notice as read, and returns it.
func (s *Service) Read(ctx context.Context, person access.Actor, id db.ID) (item Item, err error) {
	err = s.Store.Write(ctx, func(tx *db.Tx) error {
		found, err := tx.MarkRead(ctx, person.User, id)
		if err != nil {
			return err
		} else if found == 0 {
			return errNoNotice
		}
		s.Hub.Announce(tx, person.User, live.Notices)
		item, _, err = find(ctx, tx.Queries, person, id)
		return err
	})
	return item, err
}

// ReadUpTo marks notices as read up to the newest that the person saw.
func (s *Service) ReadUpTo(ctx context.Context, person access.Actor, newest db.ID) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		s.Hub.Announce(tx, person.User, live.Notices)
		return tx.MarkReadUpTo(ctx, person.User, newest)
	})
}

// Find returns a notice, with the person's scope in its project as that is now.
func (s *Service) Find(ctx context.Context, person access.Actor, id db.ID) (Item, access.Scope, error) {
	return find(ctx, s.Store.Queries, person, id)
}

func find(ctx context.Context, q *db.Queries, person access.Actor, id db.ID) (Item, access.Scope, error) {
	row, err := q.NoticeByID(ctx, id)
	if db.IsMissing(err) {
		return Item{}, access.Scope{}, errNoNotice
	} else if err != nil {
		return Item{}, access.Scope{}, err
	}
	in, err := access.Open(ctx, q, person, row.ProjectID)
	if err != nil {
		return Item{}, in, err
	}
	return Item{row}, in, nil
}
