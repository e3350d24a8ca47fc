package db

import (
	"context"
	"encoding/json"
	"strings"

	"belay/internal/api"
	"belay/internal/guard"
)

// Columns points at every field of the row, in the order of the table. The
// chain's hashes depend on that order.
func (r *CommandLog) Columns() []any {
	return []any{
		&r.ID, &r.ProjectID, &r.AgentID, &r.Outcome, &r.CallID, &r.CalledAt, &r.Verdict, &r.Task,
		&r.Event, &r.HappenedAt, &r.ReceivedAt, &r.Agent, &r.Owner, &r.ApprovalID, &r.ExitCode, &r.Lost,
		&r.Kind, &r.Tool, &r.Rule, &r.Change, &r.ChainHash, &r.Reason, &r.Dir, &r.Command,
	}
}

var appendCommand = "INSERT INTO command_log VALUES (?" + strings.Repeat(", ?", len(new(CommandLog).Columns())-1) + ")"

// AppendCommand adds a row to the command log.
func (tx *Tx) AppendCommand(ctx context.Context, row *CommandLog) error {
	_, err := tx.db.ExecContext(ctx, appendCommand, row.Columns()...)
	return err
}

// CommandsWithNews returns the rows of these calls and of all news of them, oldest first.
func (q *Queries) CommandsWithNews(ctx context.Context, calls []ID) ([]CommandLog, error) {
	list, err := json.Marshal(calls)
	if err != nil {
		return nil, err
	}
	return collect(ctx, q, (*CommandLog).Columns, `
		SELECT * FROM command_log WHERE id IN (
			SELECT value FROM json_each(?1) UNION ALL
			SELECT id FROM command_log WHERE outcome != '' AND call_id IN (SELECT value FROM json_each(?1))
		) ORDER BY id`, string(list))
}

// KnownEvent is what later events need to know of one that is in the log.
type KnownEvent struct {
	Event    string
	CallID   ID
	CalledAt Time
	Verdict  guard.Verdict
	Task     string
	IsNews   bool
	// News is the outcomes that the call has so far, with a space before each.
	News string
}

// Has reports whether the call has news with that outcome.
func (e *KnownEvent) Has(outcome api.Outcome) bool {
	return strings.Contains(e.News, " "+string(outcome))
}

// KnownEvents finds those of the agent's events that are in the log.
func (q *Queries) KnownEvents(ctx context.Context, agent ID, events Strings) ([]KnownEvent, error) {
	columns := func(e *KnownEvent) []any {
		return []any{&e.Event, &e.CallID, &e.CalledAt, &e.Verdict, &e.Task, &e.IsNews, &e.News}
	}
	return collect(ctx, q, columns, `
		SELECT event, call_id, called_at, verdict, task, outcome != '', (
			SELECT coalesce(group_concat(' ' || outcome, ''), '') FROM command_log AS news
			WHERE news.outcome != '' AND news.call_id = known.call_id
		)
		FROM command_log AS known INDEXED BY command_log_by_event
		WHERE agent_id = ? AND event IN (SELECT value FROM json_each(?))`, agent, events)
}

// CommandIndexFault says how the log's indexes, which pages are read through, differ from its rows. It is "" if they do not.
func (q *Queries) CommandIndexFault(ctx context.Context) (fault string, err error) {
	if err = q.db.QueryRowContext(ctx, "PRAGMA integrity_check(command_log)").Scan(&fault); fault == "ok" {
		return "", err
	}
	return fault, err
}

// CommandLogHasTriggers reports whether the triggers that refuse changes are all there.
func (q *Queries) CommandLogHasTriggers(ctx context.Context) (hasAll bool, err error) {
	err = q.db.QueryRowContext(ctx, `SELECT count(*) = 3 FROM sqlite_schema WHERE type = 'trigger'
		AND name IN ('command_log_no_update', 'command_log_no_delete', 'command_log_no_replace')`).Scan(&hasAll)
	return hasAll, err
}

// collect runs a query that sqlc cannot express, and scans each row into the fields that columns points at.
func collect[T any](ctx context.Context, q *Queries, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var items []T
	for rows.Next() {
		var item T
		if err := rows.Scan(columns(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}
