// Package sql finds the statements that drop, empty or rewrite whole tables.
// It reads words, not grammar, so that one reader serves every dialect.
package sql

import (
	"slices"
	"strings"

	"belay/internal/guard/wordlist"
)

// Harm describes the first such statement in a script, or returns "".
func Harm(script string) string {
	all, _ := statements(script)
	if slices.ContainsFunc(all, func(s statement) bool { return s.has("execute exec prepare") }) || strings.Contains(script, `\gexec`) {
		built, _ := statements(Quoted(script))
		all = append(all, built...)
	}
	for _, statement := range all {
		if harm := harmOf(statement); harm != "" {
			return harm
		}
	}
	return documentHarm(script)
}

// Quoted returns, as a script, the strings in a script that start a DROP or a TRUNCATE.
func Quoted(script string) string {
	var built strings.Builder
	_, texts := statements(script)
	for _, text := range texts {
		if statement(strings.Fields(text)).is(0, "drop truncate") {
			built.WriteString(text + ";\n")
		}
	}
	return built.String()
}

func harmOf(s statement) string {
	switch {
	case s.is(0, "create") && s.is(2, "replace") && s.is(3, "table"):
		return "Replaces the table " + s[3:].name()
	case s.is(0, "explain") && !s.is(1, "analyze"), s.is(0, "create grant revoke select merge"):
		return ""
	case s.is(0, "reset") && s.is(1, "master binary"):
		return "Deletes the logs that replicas and recovery need"
	case s.is(0, "drop") && s.is(1, "type domain extension function sequence") && s.has("cascade"):
		return "Drops " + s[2:].name() + " and all that depends on it"
	}
	for i := range s[:min(len(s), maxVerbs)] {
		// A verb starts a statement, or follows a WITH clause or a block's start.
		if i > 0 && !s.is(i-1, "( ) begin then analyze") && !s.is(0, "alter match") {
			continue
		}
		switch rest := s[i+1:]; {
		case s.is(i, "drop") && s.is(0, "alter"):
			if !rest.is(0, "constraint index key default not foreign primary check identity") {
				return "Drops a column of " + s[min(2, len(s)):].name() + ", with its data"
			}
		case s.is(i, "drop remove") && rest.is(0, "table database schema keyspace owned user role measurement"):
			return "Drops the " + strings.ToLower(rest[0]) + " " + rest[1:].name()
		case s.is(i, "drop") && rest.is(0, "view materialized"):
			return "Drops the view " + rest.name()
		case s.is(i, "truncate") && !rest.is(0, "("):
			return "Empties the table " + rest.name()
		case s.is(i, "delete") && s.is(0, "match") && !s.has("where {"):
			return "Deletes every node of a graph"
		case s.is(i, "delete") && !s.is(0, "match") && (!s.is(0, "alter") || rest.is(0, "where")) && !rest.isSelective():
			return "Deletes every row of " + rest.name()
		case s.is(i, "update") && !s.is(0, "alter") && rest.has("set") && !rest.isSelective():
			return "Rewrites every row of " + rest.name()
		}
	}
	return ""
}

// maxVerbs bounds how far into a statement its verb is looked for.
const maxVerbs = 500

// statement is the words and signs of a statement, with each string as '.
type statement []string

func (s statement) is(i int, words string) bool {
	return i < len(s) && wordlist.Has(words, strings.ToLower(s[i]))
}

func (s statement) has(words string) bool {
	return slices.ContainsFunc(s, func(word string) bool { return wordlist.Has(words, strings.ToLower(word)) })
}

// name returns the first word that is no keyword.
func (s statement) name() string {
	for i, word := range s {
		if !s.is(i, "if exists table from only by materialized view") {
			return word
		}
	}
	return "that the script names"
}

// isSelective reports whether a DELETE or UPDATE has a condition of its own
// that some row could fail.
func (s statement) isSelective() bool {
	depth := 0
	for i, word := range s {
		switch {
		case word == "(":
			depth++
		case word == ")":
			depth--
		case depth < 0:
			return false
		case depth == 0 && s.is(i, "limit join"):
			return true
		case depth == 0 && s.is(i, "where"):
			return !s[i+1:].alwaysHolds()
		}
	}
	return false
}

// alwaysHolds reports whether a WHERE clause plainly picks every row.
func (s statement) alwaysHolds() bool {
	if end := slices.IndexFunc(s, func(word string) bool { return strings.EqualFold(word, "returning") }); end >= 0 {
		s = s[:end]
	}
	return len(s) == 3 && s[1] == "=" && strings.EqualFold(s[0], s[2]) ||
		wordlist.Matches("1 true id>0 id>=0 idisnotnull *or1=1 *ortrue", strings.ToLower(strings.Join(s, "")))
}

// statements splits a script, and also returns the text of its strings.
func statements(script string) (all []statement, texts []string) {
	var current statement
	for script != "" {
		c, length := script[0], 1
		switch {
		case strings.HasPrefix(script, "--"):
			length = through(script, 2, "\n")
		case strings.HasPrefix(script, "/*"):
			length = through(script, 2, "*/")
		case c == '\\' || c == '.' && len(current) == 0: // a client's own command
			length = through(script, 1, "\n")
		case c == '\'':
			length, current = through(script, 1, "'"), append(current, "'")
			texts = append(texts, strings.Trim(script[:length], "'"))
		case c == '\n' && endsBatch(script[1:]):
			all, current, length = append(all, current), nil, len("\nGO")
		case c == ';':
			all, current = append(all, current), nil
		case isWordByte(c):
			for length < len(script) && isWordByte(script[length]) {
				length++
			}
			current = append(current, script[:length])
		case c > ' ' && !strings.ContainsRune("\"`[]$", rune(c)):
			current = append(current, script[:1])
		}
		script = script[length:]
	}
	return append(all, current), texts
}

// endsBatch reports whether text starts with a line that holds only SQL Server's GO.
func endsBatch(text string) bool {
	return strings.EqualFold(text, "go") || len(text) > 2 && strings.EqualFold(text[:2], "go") && (text[2] == '\n' || text[2] == '\r')
}

// through returns the length of text up to the end of the next end mark.
func through(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

func isWordByte(c byte) bool {
	return c == '_' || c == '.' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// documentHarm finds the same in MongoDB's shell.
func documentHarm(script string) string {
	if !strings.Contains(script, "db") {
		return ""
	}
	compact := strings.Join(strings.Fields(script), "")
	for call := range strings.FieldsSeq(".dropDatabase( .drop() .deleteMany({}) .deleteMany() .remove({}) .updateMany({},") {
		if strings.Contains(compact, call) {
			return "Drops, empties or rewrites a whole collection or database"
		}
	}
	return ""
}
