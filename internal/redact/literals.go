package redact

import (
	"encoding/json"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// literals maps the start of each quoted string that is only data to its end.
// Only these are masked whole, with their spaces and punctuation.
type literals map[int]int

func (l literals) holds(quoted span) bool {
	return quoted.end > 0 && quoted.end <= l[quoted.start]
}

// Bounds on the parser's work. Past them only inert bytes are masked.
const (
	maxDepth   = 3
	maxParsed  = 256 << 10
	maxNesting = 1000
)

func findLiterals(s script) literals {
	found := literals{}
	if len(s.source) <= maxParsed && strings.Count(s.source, "(")+strings.Count(s.source, "{") <= maxNesting {
		found.collect(s, 0, 0)
	}
	return found
}

// collect adds the literals of a script that starts at offset in the command.
func (l literals) collect(s script, offset, depth int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(s.source), "")
	if err != nil {
		return
	}
	add := func(word *syntax.Word) {
		for _, part := range word.Parts {
			if text, ok := quotedText(part); ok {
				l[offset+text.start] = offset + text.end
			}
		}
	}
	// A string that a single shell may read is a script of its own. Quotes
	// elsewhere could be joined to it and change its meaning.
	quotes := countQuotes(s.source)
	descend := func(text span, ownQuotes int) {
		body := s.source[text.start:text.end]
		if !s.evaluates() && json.Valid([]byte(body)) {
			l.addJSON(body, offset+text.start)
			return
		}
		// Backslashes mean something else to the second reader.
		if depth == maxDepth || s.computed || quotes != countQuotes(body)+ownQuotes || strings.Contains(body, `\`) {
			return
		}
		if inner := readScript(body); s.evaluations-inner.evaluations <= 1 {
			l.collect(inner, offset+text.start, depth+1)
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Value != nil {
				add(node.Value)
			}
		case *syntax.Word:
			if !s.evaluates() {
				add(node)
			}
			if len(node.Parts) == 1 {
				if text, ok := quotedText(node.Parts[0]); ok {
					descend(text, 2)
				}
			}
		case *syntax.Redirect:
			if text, ok := heredocText(node, s.source); ok {
				descend(text, countQuotes(s.source[node.Word.Pos().Offset():node.Word.End().Offset()]))
			}
		}
		return true
	})
}

// addJSON adds the strings of a valid JSON text.
func (l literals) addJSON(text string, offset int) {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			end := closingQuote(text, i+1, `"`)
			l[offset+i+1] = offset + end
			i = end
		}
	}
}

// quotedText returns the inside of a quoted string that expands nothing.
func quotedText(part syntax.WordPart) (span, bool) {
	text := span{int(part.Pos().Offset()) + 1, int(part.End().Offset()) - 1}
	switch part := part.(type) {
	case *syntax.SglQuoted:
		if part.Dollar {
			text.start++
		}
		return text, true
	case *syntax.DblQuoted:
		return text, !part.Dollar && len(part.Parts) == 1 && isLit(part.Parts[0])
	}
	return span{}, false
}

// heredocText returns the body of a here-document that expands nothing.
func heredocText(redirect *syntax.Redirect, source string) (span, bool) {
	if redirect.Hdoc == nil || len(redirect.Hdoc.Parts) != 1 || !isLit(redirect.Hdoc.Parts[0]) {
		return span{}, false
	}
	start, body := int(redirect.Hdoc.Pos().Offset()), redirect.Hdoc.Lit()
	return span{start, start + len(body)}, strings.HasPrefix(source[start:], body)
}

func isLit(part syntax.WordPart) bool {
	_, ok := part.(*syntax.Lit)
	return ok
}

// countQuotes counts the quotes and backslashes in s.
func countQuotes(s string) int {
	return strings.Count(s, `"`) + strings.Count(s, `'`) + strings.Count(s, `\`)
}
