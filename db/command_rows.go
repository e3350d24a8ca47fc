package db

import (
	"context"
	"database/sql"
	"iter"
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

// Calls returns the rows of those of the ids that are calls, in no order.
func (q *Queries) Calls(ctx context.Context, ids IDs) iter.Seq2[*CommandLog, error] {
	return scan(ctx, q, (*CommandLog).Columns, "SELECT command_log.* FROM json_each(?) CROSS JOIN command_log ON command_log.id = value WHERE outcome = ''", ids)
}

// CommandNews is what a row that is news adds to its call.
type CommandNews struct {
	CallID     ID
	Outcome    api.Outcome
	HappenedAt Time
	ApprovalID ID
	ExitCode   sql.NullInt64
	Reason     string
}

// NewsOfCalls returns all news of the calls, each call's oldest first.
func (q *Queries) NewsOfCalls(ctx context.Context, calls IDs) iter.Seq2[*CommandNews, error] {
	columns := func(n *CommandNews) []any {
		return []any{&n.CallID, &n.Outcome, &n.HappenedAt, &n.ApprovalID, &n.ExitCode, &n.Reason}
	}
	return scan(ctx, q, columns, `
		SELECT call_id, outcome, happened_at, approval_id, exit_code, reason FROM command_log
		WHERE outcome != '' AND call_id IN (SELECT value FROM json_each(?)) ORDER BY call_id, id`, calls)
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
		FROM json_each(?) CROSS JOIN command_log AS known INDEXED BY command_log_by_event
		WHERE agent_id = ? AND event = value`, events, agent)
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
