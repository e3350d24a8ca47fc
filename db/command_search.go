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

// searchedAtOnce is about how many rows of the log one query of a text search covers.
const searchedAtOnce = 50_000

// FindCalls returns up to limit calls, the latest first. A text search may have to
// read the whole log, so it goes back a stretch at a time, as a bulk read after the first.
func (s *Store) FindCalls(ctx context.Context, project ID, filter CommandFilter, limit int) (found []CallKey, err error) {
	if filter.Text == "" || filter.Task != "" {
		return s.findCalls(ctx, project, filter, limit)
	}
	head, err := s.CommandHead(ctx)
	if err != nil {
		return nil, err
	}
	reader, stretch := s, filter
	for row := head.Length - searchedAtOnce; row > 0; row -= searchedAtOnce {
		// Any time would part the stretches rightly; this one makes them about even.
		if stretch.From, err = s.CommandReceivedAt(ctx, ID(row)); err != nil && !IsMissing(err) {
			return nil, err
		}
		if !stretch.From.After(filter.From.Time) || stretch.isEmpty() {
			continue
		}
		more, err := reader.findCalls(ctx, project, stretch, limit-len(found))
		if found = append(found, more...); err != nil || len(found) == limit {
			return found, err
		}
		reader, stretch.Until = s.Bulk(), stretch.From
	}
	stretch.From = filter.From
	more, err := reader.findCalls(ctx, project, stretch, limit-len(found))
	return append(found, more...), err
}

// isEmpty reports whether the filter's times leave no room for a call.
func (f CommandFilter) isEmpty() bool {
	return !f.Until.IsZero() && !f.From.Before(f.Until.Time) || f.Before.ID != 0 && f.From.After(f.Before.At.Time)
}

func (q *Queries) findCalls(ctx context.Context, project ID, filter CommandFilter, limit int) ([]CallKey, error) {
	query, args := filter.query(project)
	columns := func(key *CallKey) []any { return []any{&key.At, &key.ID} }
	return collect(ctx, q, columns, query, append(args, limit)...)
}

// index is named in the query, since SQLite cannot know which values are rare.
func (f CommandFilter) index() string {
	isUsual := (f.Verdict == "" || f.Verdict == guard.Allow) && (f.Outcome == "" || f.Outcome == api.Succeeded)
	switch {
	case f.Task != "":
		return "command_log_by_task"
	case f.Text != "" && isUsual:
		return textIndex
	case f.Agent != 0:
		return "command_log_by_agent"
	}
	return "command_log_by_project"
}

const textIndex = "command_log_by_text"

func (f CommandFilter) query(project ID) (string, []any) {
	var where conditions
	where.add("project_id = ?", project)
	index, command := f.index(), "(SELECT command FROM command_log AS call WHERE call.id = found.call_id)"
	if index == textIndex {
		command = "coalesce(iif(length(command) <= 500, command, NULL), command)"
		where.add("outcome = ''")
		if f.Outcome != "" {
			where.add("(SELECT 1 FROM command_log AS news WHERE news.outcome != '' AND news.call_id = found.call_id AND news.outcome = ?)", f.Outcome)
		}
	} else {
		where.add("outcome = ?", f.Outcome)
		if f.Verdict == "" {
			// With every verdict named, SQLite reads only the latest rows of each.
			where.add("verdict IN ('allow', 'ask', 'deny', '')")
		}
	}
	if f.Agent != 0 {
		where.add("agent_id = ?", f.Agent)
	}
	if f.Task != "" {
		where.add("task != '' AND task = ?", f.Task)
	}
	if f.Verdict != "" {
		where.add("verdict = ?", f.Verdict)
	}
	if !f.From.IsZero() {
		where.add("called_at >= ?", f.From)
	}
	// One upper bound only, so that it is the nearer one that SQLite seeks to.
	if f.Before.ID != 0 && (f.Until.IsZero() || f.Before.At.Before(f.Until.Time)) {
		where.add("(called_at, call_id) < (?, ?)", f.Before.At, f.Before.ID)
	} else if !f.Until.IsZero() {
		where.add("called_at < ?", f.Until)
	}
	if f.Text != "" {
		where.add(containing(command, f.Text))
	}
	return "SELECT called_at, call_id FROM command_log AS found INDEXED BY " + index + where.String() +
		" ORDER BY called_at DESC, call_id DESC LIMIT ?", where.args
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
