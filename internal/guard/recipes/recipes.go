// Package recipes finds the shell commands that make or just would run. It
// follows explicit rules, their prerequisites and plain variables.
package recipes

import (
	"cmp"
	"strings"

	"belay/internal/guard/shell"
)

// Dialect is a kind of file of recipes.
type Dialect uint8

// The dialects.
const (
	Make Dialect = iota
	Just
)

// maxExpanded bounds the text that variables expand to.
const maxExpanded = 1 << 20

type rule struct {
	needs []string
	lines []string
}

type book struct {
	dialect   Dialect
	rules     map[string][]*rule
	firstGoal string
	variables map[string]string
	given     map[string]bool // on the command line, which wins
	expanding map[string]bool
	expanded  int
}

// Commands returns the scripts that reaching some goals runs in dir, in order.
// A goal of the form NAME=value sets a variable.
func Commands(dialect Dialect, text, dir string, args []string) []string {
	b := book{
		dialect:   dialect,
		rules:     map[string][]*rule{},
		variables: map[string]string{"RM": "rm -f", "MAKE": "make", "CURDIR": dir},
		given:     map[string]bool{},
		expanding: map[string]bool{},
	}
	var goals []string
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok {
			b.variables[name], b.given[name] = value, true
		} else {
			goals = append(goals, arg)
		}
	}
	b.read(text)
	if len(goals) == 0 {
		goals = []string{cmp.Or(b.variables[".DEFAULT_GOAL"], b.firstGoal)}
	}
	var scripts []string
	for _, goal := range goals {
		scripts = b.reach(goal, scripts)
	}
	return scripts
}

func (b *book) read(text string) {
	var current *rule
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\\\n", " ")
	for line := range strings.SplitSeq(text, "\n") {
		if current != nil && (strings.HasPrefix(line, "\t") || b.dialect == Just && strings.HasPrefix(line, " ")) {
			current.lines = append(current.lines, strings.TrimLeft(line, " \t@-+"))
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		colon, equals := strings.IndexByte(line, ':'), strings.IndexByte(line, '=')
		switch {
		case equals >= 0 && (colon < 0 || equals <= colon+2) && (b.dialect == Make || colon == equals-1):
			b.assign(line[:equals], strings.TrimSpace(line[equals+1:]))
		case colon > 0:
			current = b.addRule(line[:colon], strings.TrimLeft(line[colon:], ":"))
		}
	}
}

func (b *book) assign(left, value string) {
	name := strings.TrimSpace(strings.TrimPrefix(strings.TrimRight(left, ":?+! \t"), "export "))
	old, set := b.variables[name]
	switch {
	case b.given[name], set && strings.HasSuffix(left, "?"):
	case b.dialect == Just:
		b.variables[name] = strings.Trim(value, `"'`)
	case strings.HasSuffix(left, "+") && len(old) < maxExpanded>>6:
		b.variables[name] = old + " " + value
	default:
		b.variables[name] = value
	}
}

func (b *book) addRule(left, right string) *rule {
	needs, inline, _ := strings.Cut(right, ";")
	r := &rule{needs: strings.Fields(b.expand(needs, "")), lines: []string{strings.TrimLeft(inline, " \t@-+")}}
	for _, target := range strings.Fields(b.expand(strings.TrimPrefix(left, "@"), "")) {
		b.rules[target] = append(b.rules[target], r)
		if b.firstGoal == "" && !strings.HasPrefix(target, ".") && !strings.Contains(target, "%") {
			b.firstGoal = target
		}
		if b.dialect == Just { // the other words are parameters
			break
		}
	}
	return r
}

func (b *book) reach(goal string, scripts []string) []string {
	rules := b.rules[goal]
	delete(b.rules, goal)
	for _, r := range rules {
		needs := r.needs
		r.needs = nil
		for _, need := range needs {
			scripts = b.reach(need, scripts)
		}
		lines := r.lines
		if b.dialect == Just && len(lines) > 1 && strings.HasPrefix(lines[1], "#!") {
			lines = []string{strings.Join(lines, "\n")}
		}
		r.lines = nil
		for _, line := range lines {
			if line != "" {
				scripts = append(scripts, b.expand(line, goal))
			}
		}
	}
	return scripts
}

func (b *book) expand(text, goal string) string {
	opener := "$"
	if b.dialect == Just {
		opener = "{{"
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, opener)
		out.WriteString(before)
		b.expanded += len(before) + 1
		if !found || after == "" {
			return out.String()
		}
		var name string
		name, text = b.reference(after)
		out.WriteString(b.value(strings.TrimSpace(name), goal))
	}
}

// reference divides text, which follows a $ or {{, into a name and the rest.
func (b *book) reference(text string) (name, rest string) {
	if b.dialect == Just {
		name, rest, _ = strings.Cut(text, "}}")
		return name, rest
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth <= 0 && i == 0 {
			return text[:1], text[1:]
		} else if depth <= 0 {
			return text[1:i], text[i+1:]
		}
	}
	return text, ""
}

func (b *book) value(name, goal string) string {
	value, set := b.variables[name]
	switch {
	case name == "$":
		return "$"
	case name == "@":
		return goal
	case b.expanding[name] || b.expanded > maxExpanded:
		return shell.Unknown.Of(name)
	case set:
		b.expanding[name] = true
		defer delete(b.expanding, name)
		return b.expand(value, goal)
	case name == "HOME" || name == "PWD":
		return "${" + name + "}"
	case name == "shell pwd":
		return b.variables["CURDIR"]
	case len(name) == 1 || strings.ContainsAny(name, " :") && !strings.HasPrefix(name, "shell "):
		return shell.Token.Of("") // names that make derives from the project's own
	}
	return shell.Unknown.Of(name)
}
