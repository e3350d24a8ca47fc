package db

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
)

// fewMatches is the most tasks that are fetched by id. More are picked out of an index.
const fewMatches = 100

// TaskMatches is the tasks that some text finds, worked out once for several
// searches. The zero TaskMatches is every task.
type TaskMatches struct {
	condition string
	args      []any
	areFew    bool
}

// MatchTasks finds the task with that number, and those in which each of the
// text's words starts a word of the title or description. Text that has no such
// words, like Chinese or punctuation, is looked for anywhere in them.
func (q *Queries) MatchTasks(ctx context.Context, project ID, text string, number int64) (TaskMatches, error) {
	if text == "" {
		return TaskMatches{}, nil
	}
	words := prefixQuery(text)
	if words == "" || strings.ContainsFunc(text, isUnspaced) {
		return containingEach(strings.Fields(text)), nil
	}
	var list []byte
	var ids IDs
	if err := q.db.QueryRowContext(ctx, `SELECT json_group_array(docid) FROM (
		SELECT docid FROM task_words WHERE task_words MATCH ? UNION ALL SELECT id FROM tasks WHERE project_id = ? AND number = ?
	)`, words, project, number).Scan(&list); err != nil {
		return TaskMatches{}, err
	}
	if err := json.Unmarshal(list, &ids); err != nil || len(ids) <= fewMatches {
		return TaskMatches{condition: "id IN (SELECT value FROM json_each(?))", args: []any{ids}, areFew: true}, err
	}
	// A byte for each id is tested in constant time, where IN would build a tree at every query.
	marks := make([]byte, slices.Max(ids))
	for _, id := range ids {
		marks[id-1] = 1
	}
	return TaskMatches{condition: "substr(?, id, 1) = x'01'", args: []any{marks}}, nil
}

// containingEach finds the tasks that have every part in their title or description, in any letter case.
func containingEach(parts []string) TaskMatches {
	var each conditions
	for _, part := range parts {
		if strings.ToLower(part) == strings.ToUpper(part) {
			each.add("(instr(title, ?) OR instr(description, ?))", part, part)
			continue
		}
		inTitle, pattern := containing("title", part)
		inDescription, _ := containing("description", part)
		each.add("("+inTitle+" OR "+inDescription+")", pattern, pattern)
	}
	return TaskMatches{condition: strings.Join(each.terms, " AND "), args: each.args}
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
