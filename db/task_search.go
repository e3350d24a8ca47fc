package db

import (
	"context"

	"belay/internal/api"
)

// TaskSearch picks a project's tasks. A field left empty picks all.
type TaskSearch struct {
	Project ID
	Status  api.Status
	// OpenOnly leaves out what is done or cancelled.
	OpenOnly bool
	Type     string
	Priority *Priority
	Role     ID
	Assignee ID
	Among    TaskMatches

	// Before is the number of the last task of the previous page.
	Before int64
	// ByUrgency orders as the queue does, instead of newest first.
	ByUrgency bool
	Limit     int
}

// from builds the search's FROM and WHERE from fixed text; every value is a parameter.
func (s TaskSearch) from() (string, []any) {
	var where conditions
	where.add("project_id = ?", s.Project)
	where.addIf(s.Status != "", "status = ?", s.Status)
	where.addIf(s.OpenOnly, "status NOT IN ('done', 'cancelled')")
	where.addIf(s.Type != "", "type = ?", s.Type)
	where.addIf(s.Priority != nil, "priority = ?", s.Priority)
	where.addIf(s.Role != 0, "role_id = ?", s.Role)
	where.addIf(s.Assignee != 0, "assignee_id = ?", s.Assignee)
	where.addIf(s.Before != 0, "number < ?", s.Before)
	where.addIf(s.Among.condition != "", s.Among.condition, s.Among.args...)
	return " FROM tasks " + s.index() + where.String(), where.args
}

// index is named where SQLite cannot know that few tasks qualify.
func (s TaskSearch) index() string {
	switch {
	case s.Among.areFew:
		return "NOT INDEXED"
	case s.OpenOnly:
		return "INDEXED BY tasks_open"
	}
	return ""
}

// SearchTasks returns one page of a search.
func (q *Queries) SearchTasks(ctx context.Context, search TaskSearch) ([]TaskRow, error) {
	from, args := search.from()
	order := " ORDER BY number DESC"
	if search.ByUrgency {
		order = " ORDER BY priority, number"
	}
	columns := func(t *TaskRow) []any {
		t.ProjectID = search.Project
		return []any{
			&t.ID, &t.Number, &t.Status, &t.Priority, &t.Type, &t.Title, &t.RoleID, &t.AssigneeID, &t.UpdatedAt,
			&t.BlockedReason, &t.Role, &t.Assignee, &t.AssigneeEmail, &t.Agent, &t.OpenBlockers,
		}
	}
	// Choosing the page first spares the rows that miss it the view's joins.
	return collect(ctx, q, columns, `SELECT id, number, status, priority, type, title, role_id, assignee_id, updated_at,
		blocked_reason, role, assignee, assignee_email, agent, open_blockers
		FROM task_rows WHERE id IN (SELECT id`+from+order+" LIMIT +?)"+order, append(args, search.Limit)...)
}

// CountTasks counts all that a search finds.
func (q *Queries) CountTasks(ctx context.Context, search TaskSearch) (count int64, err error) {
	from, args := search.from()
	err = q.db.QueryRowContext(ctx, "SELECT count(*)"+from, args...).Scan(&count)
	return count, err
}
