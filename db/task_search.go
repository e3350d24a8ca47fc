package db

import (
	"context"
	"strings"
	"unicode"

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
	// Words must each start a word of the title or description. Text that has
	// no such words, like Chinese or punctuation, is looked for as it is.
	Words string
	// Number is found besides what Words finds.
	Number int64

	// Before is the number of the last task of the previous page.
	Before int64
	// ByUrgency orders as the queue does, instead of newest first.
	ByUrgency bool
	Limit     int
}

// where builds the search's condition from fixed text; every value is a parameter.
func (s TaskSearch) where() (string, []any) {
	condition, args := " WHERE project_id = ?", []any{s.Project}
	and := func(applies bool, clause string, values ...any) {
		if applies {
			condition, args = condition+" AND "+clause, append(args, values...)
		}
	}
	and(s.Status != "", "status = ?", s.Status)
	and(s.OpenOnly, "status NOT IN ('done', 'cancelled')")
	and(s.Type != "", "type = ?", s.Type)
	and(s.Priority != nil, "priority = ?", s.Priority)
	and(s.Role != 0, "role_id = ?", s.Role)
	and(s.Assignee != 0, "assignee_id = ?", s.Assignee)
	and(s.Before != 0, "number < ?", s.Before)
	if words := prefixQuery(s.Words); words != "" && !strings.ContainsFunc(s.Words, isUnspaced) {
		and(true, "(number = ? OR id IN (SELECT docid FROM task_words WHERE task_words MATCH ?))", s.Number, words)
	} else {
		and(s.Words != "", "(instr(title, ?) OR instr(description, ?))", s.Words, s.Words)
	}
	return condition, args
}

// isUnspaced is true for the scripts whose words the index cannot tell apart.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// prefixQuery quotes each word, so that nothing typed acts as a search operator.
func prefixQuery(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	for i, word := range words {
		words[i] = `"` + word + `*"`
	}
	return strings.Join(words, " ")
}

// SearchTasks returns one page of a search.
func (q *Queries) SearchTasks(ctx context.Context, search TaskSearch) ([]TaskRow, error) {
	where, args := search.where()
	order := " ORDER BY number DESC"
	if search.ByUrgency {
		order = " ORDER BY priority, number"
	}
	// Choosing the page first spares the rows that miss it the view's joins.
	rows, err := q.db.QueryContext(ctx, `SELECT id, number, status, priority, type, title, role_id, assignee_id, updated_at,
		blocked_reason, role, assignee, assignee_email, agent, open_blockers
		FROM task_rows WHERE id IN (SELECT id FROM tasks`+where+order+" LIMIT +?)"+order, append(args, search.Limit)...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	tasks := make([]TaskRow, 0, search.Limit)
	for rows.Next() {
		t := TaskRow{ProjectID: search.Project}
		if err := rows.Scan(&t.ID, &t.Number, &t.Status, &t.Priority, &t.Type, &t.Title, &t.RoleID, &t.AssigneeID, &t.UpdatedAt,
			&t.BlockedReason, &t.Role, &t.Assignee, &t.AssigneeEmail, &t.Agent, &t.OpenBlockers); err != nil {
			return nil, err
		}
		tasks = append(tasks, t)
	}
	return tasks, rows.Err()
}

// CountTasks counts all that a search finds.
func (q *Queries) CountTasks(ctx context.Context, search TaskSearch) (count int64, err error) {
	where, args := search.where()
	err = q.db.QueryRowContext(ctx, "SELECT count(*) FROM tasks"+where, args...).Scan(&count)
	return count, err
}
