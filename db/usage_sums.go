package db

import (
	"context"
	"strings"
)

// usageSpans are the lengths in the table usage_spans, longest first.
var usageSpans = []int64{460_800_000, 57_600_000, 7_200_000, 900_000}

// UsageSum is what one agent spent with one model on one type of task.
type UsageSum struct {
	UsageOfTaskRow
	// Type is empty outside any task.
	Type string
}

// UsageSums adds up a project's usage between two times, each at a whole quarter of an hour.
func (q *Queries) UsageSums(ctx context.Context, project ID, since, until Time) ([]UsageSum, error) {
	runs := runsOfSpans(since.UnixMilli(), until.UnixMilli(), usageSpans)
	if len(runs) == 0 {
		return nil, nil
	}
	var args []any
	for _, run := range runs {
		args = append(args, run.millis, run.since, run.until)
	}
	columns := func(s *UsageSum) []any {
		return []any{&s.AgentID, &s.Model, &s.Type, &s.Input, &s.Output, &s.CacheRead, &s.CacheWrite}
	}
	return collect(ctx, q, columns, `
		WITH runs (span, since, until) AS (VALUES `+strings.Repeat(", (?, ?, ?)", len(runs))[2:]+`)
		SELECT agent_id, model, type, sum(input), sum(output), sum(cache_read), sum(cache_write)
		FROM runs CROSS JOIN usage_sums ON project_id = ? AND millis = span AND starts_at >= since AND starts_at < until
		GROUP BY agent_id, model, type HAVING sum(input + output + cache_read + cache_write) > 0`, append(args, project)...)
}

// spanRun is neighbouring spans of one length.
type spanRun struct{ millis, since, until int64 }

// runsOfSpans covers a time with the longest spans that fit, and its two ends with shorter ones.
func runsOfSpans(since, until int64, lengths []int64) []spanRun {
	if since >= until || len(lengths) == 0 {
		return nil
	}
	length, shorter := lengths[0], lengths[1:]
	first, last := (since+length-1)/length*length, until/length*length
	if first >= last {
		return runsOfSpans(since, until, shorter)
	}
	runs := append(runsOfSpans(since, first, shorter), spanRun{length, first, last})
	return append(runs, runsOfSpans(last, until, shorter)...)
}

// CostliestTasks returns the tasks that spent the most live tokens between two
// times, the most first, with only their ids, numbers and titles. Only a task
// that reaches beyond those times is added up anew.
func (q *Queries) CostliestTasks(ctx context.Context, project ID, since, until Time, most int) ([]Task, error) {
	columns := func(task *Task) []any { return []any{&task.ID, &task.Number, &task.Title} }
	return collect(ctx, q, columns, `
		SELECT tasks.id, number, title FROM (
			SELECT task_id, iif(first_at >= ?2 AND last_at < ?3, live, (
				SELECT sum(input + output) FROM usage_entries
				WHERE usage_entries.task_id = usage_of_tasks.task_id AND happened_at >= ?2 AND happened_at < ?3
			)) AS spent
			FROM usage_of_tasks WHERE project_id = ?1 AND last_at >= ?2 AND first_at < ?3 ORDER BY spent DESC LIMIT ?4
		) JOIN tasks ON tasks.id = task_id WHERE spent > 0 ORDER BY spent DESC, number`, project, since, until, most)
}
