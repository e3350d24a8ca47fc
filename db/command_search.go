package db

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"belay/internal/api"
	"belay/internal/guard"
)

// CommandFilter chooses calls of a project. A field that is empty chooses all.
type CommandFilter struct {
	Agent   ID
	Task    string
	Verdict guard.Verdict
	// Outcome chooses the calls that had it, whatever came later.
	Outcome api.Outcome
	// From is included and Until is not.
	From, Until Time
	// Text is part of the command, in any letter case.
	Text string
	// Before is the last call of the previous page.
	Before CallKey
}

// CallKey is a call's place in the log as people read it.
type CallKey struct {
	At Time
	ID ID
}

// fewCalls is the most calls whose text is searched one by one, rather than through the sieves.
const fewCalls = 5000

// FindCalls returns up to limit calls, the latest first.
func (s *Store) FindCalls(ctx context.Context, project ID, filter CommandFilter, limit int) ([]CallKey, error) {
	if filter.Text != "" {
		others := filter
		others.Text = ""
		if areMany, err := s.hasMoreCalls(ctx, others.indexed(project), fewCalls); err != nil {
			return nil, err
		} else if areMany {
			return s.searchText(ctx, project, filter, limit)
		}
	}
	return s.findCalls(ctx, filter.indexed(project), limit)
}

func (q *Queries) hasMoreCalls(ctx context.Context, query callQuery, than int) (hasMore bool, err error) {
	err = q.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM command_log AS found "+query.index+query.where.String()+" LIMIT 1 OFFSET ?)",
		append(query.where.args, than)...).Scan(&hasMore)
	return hasMore, err
}

// callQuery is a way to a filter's calls.
type callQuery struct {
	index string
	where conditions
}

func (q *Queries) findCalls(ctx context.Context, query callQuery, limit int) ([]CallKey, error) {
	columns := func(key *CallKey) []any { return []any{&key.At, &key.ID} }
	return collect(ctx, q, columns, "SELECT called_at, call_id FROM command_log AS found "+query.index+query.where.String()+
		" ORDER BY called_at DESC, call_id DESC LIMIT ?", append(query.where.args, limit)...)
}

// indexed names the index to go through, since SQLite cannot know which values are rare.
func (f CommandFilter) indexed(project ID) callQuery {
	query := callQuery{"INDEXED BY command_log_by_project", f.conditions(project, "(SELECT command FROM command_log AS call WHERE call.id = found.call_id)")}
	if f.Task != "" {
		query.index = "INDEXED BY command_log_by_task"
	} else if f.Agent != 0 {
		query.index = "INDEXED BY command_log_by_agent"
	}
	query.where.add("outcome = ?", f.Outcome)
	// With every verdict named, SQLite reads only the latest rows of each.
	query.where.addIf(f.Verdict == "", "verdict IN ('allow', 'ask', 'deny', '')")
	return query
}

// within reads every row of one block.
func (f CommandFilter) within(project ID, rows block) callQuery {
	query := callQuery{"NOT INDEXED", f.conditions(project, "command")}
	query.where.add("outcome = '' AND id BETWEEN ? AND ?", rows.first, rows.last)
	query.where.addIf(f.Outcome != "",
		"(SELECT 1 FROM command_log AS news WHERE news.outcome != '' AND news.call_id = found.call_id AND news.outcome = ?)", f.Outcome)
	return query
}

// conditions are all of the filter but its outcome. The expression command gives a call's text.
func (f CommandFilter) conditions(project ID, command string) (where conditions) {
	where.add("project_id = ?", project)
	where.addIf(f.Agent != 0, "agent_id = ?", f.Agent)
	where.addIf(f.Task != "", "task != '' AND task = ?", f.Task)
	where.addIf(f.Verdict != "", "verdict = ?", f.Verdict)
	where.addIf(!f.From.IsZero(), "called_at >= ?", f.From)
	// One upper bound only, so that it is the nearer one that SQLite seeks to.
	if f.Before.ID != 0 && (f.Until.IsZero() || f.Before.At.Before(f.Until.Time)) {
		where.add("(called_at, call_id) < (?, ?)", f.Before.At, f.Before.ID)
	} else if !f.Until.IsZero() {
		where.add("called_at < ?", f.Until)
	}
	if f.Text != "" {
		where.add(containing(command, f.Text))
	}
	return where
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`)

// containing matches text in any letter case. LIKE is the faster, but knows only the cases of ASCII.
func containing(column, text string) (term, pattern string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r }) {
		return column + ` LIKE ? ESCAPE '\'`, "%" + likeEscaper.Replace(text) + "%"
	}
	var glob strings.Builder
	for _, r := range text {
		spellings := string(r)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			spellings += string(other)
		}
		if spellings != string(r) || strings.ContainsRune("*?[", r) {
			spellings = "[" + spellings + "]"
		}
		glob.WriteString(spellings)
	}
	// Comparing the lengths passes over all that is ASCII, which is most.
	return fmt.Sprintf("octet_length(%[1]s) > length(%[1]s) AND %[1]s GLOB ?", column), "*" + glob.String() + "*"
}
