package programs

import (
	"slices"
	"strings"

	"belay/internal/guard/wordlist"
)

// options is a command line taken apart. Options are named without their
// dashes, and asked for by a word list: "r R recursive".
type options struct {
	given    []option
	operands []string
	// dashes is how many operands came before "--", or -1.
	dashes int
}

type option struct{ name, value string }

// parse reads words in the GNU way: -abc is three options, and options may
// follow operands. Those named in valued take a value.
func parse(words []string, valued string) options { return parseAs(words, valued, false) }

// parseLeading stops at the first operand, as a program does that runs the rest.
func parseLeading(words []string, valued string) options { return parseAs(words, valued, true) }

// parseLong reads words as Go's programs do, where -abc is one option.
func parseLong(words []string, valued string) options {
	words = slices.Clone(words)
	for i, word := range words {
		if len(word) > 1 && word[0] == '-' && word[1] != '-' {
			words[i] = "-" + word
		}
	}
	return parse(words, valued)
}

func parseAs(words []string, valued string, leading bool) options {
	o := options{dashes: -1}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch {
		case word == "--":
			o.dashes, o.operands = len(o.operands), append(o.operands, words...)
			return o
		case len(word) < 2 || word[0] != '-':
			o.operands = append(o.operands, word)
			if leading {
				o.operands = append(o.operands, words...)
				return o
			}
		case o.add(word, valued) && len(words) > 0:
			o.given[len(o.given)-1].value, words = words[0], words[1:]
		}
	}
	return o
}

// add records the options in a word, and reports whether the last takes the
// next word as its value.
func (o *options) add(word, valued string) bool {
	name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
	if word[1] == '-' || len(name) > 1 && wordlist.Has(valued, name) {
		o.given = append(o.given, option{name, value})
		return !joined && wordlist.Has(valued, name)
	}
	for i := 1; i < len(word); i++ {
		if letter := word[i : i+1]; wordlist.Has(valued, letter) {
			o.given = append(o.given, option{letter, strings.TrimPrefix(word[i+1:], "=")})
			return i == len(word)-1
		}
		o.given = append(o.given, option{name: word[i : i+1]})
	}
	return false
}

func (o options) has(names string) bool {
	return slices.ContainsFunc(o.given, func(g option) bool { return wordlist.Has(names, g.name) })
}

// hasLong finds a long option, also by the abbreviations that GNU programs and git accept.
func (o options) hasLong(name string) bool {
	return slices.ContainsFunc(o.given, func(g option) bool { return len(g.name) > 1 && strings.HasPrefix(name, g.name) })
}

func (o options) values(names string) []string {
	var values []string
	for _, g := range o.given {
		if wordlist.Has(names, g.name) {
			values = append(values, g.value)
		}
	}
	return values
}

func (o options) value(names string) string { return last(o.values(names)) }

// operand returns the operand at an index, or "".
func (o options) operand(i int) string { return first(o.from(i)) }

// from returns the operands from an index on.
func (o options) from(i int) []string { return o.operands[min(i, len(o.operands)):] }

func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

func last(words []string) string { return first(words[max(len(words)-1, 0):]) }

// afterDashes returns the words after the first "--".
func afterDashes(words []string) []string {
	if i := slices.Index(words, "--"); i >= 0 {
		return words[i+1:]
	}
	return nil
}

// orHere defaults a list of paths to the current directory.
func orHere(words []string) []string {
	if len(words) == 0 {
		return []string{"."}
	}
	return words
}
