package shell

import (
	"strings"
	"unicode/utf8"
)

// Gap is a kind of text that is not known until the command runs.
//
// A gap stands inside an ordinary string as its kind, a label for people and
// an end mark, all Unicode noncharacters but the label. So it survives being
// joined, quoted, piped and parsed again as a script.
type Gap rune

// The kinds of gap.
const (
	Unknown    Gap = '\uFDD0' // could be anything, or nothing
	Downloaded Gap = '\uFDD1' // comes from the network
	Processes  Gap = '\uFDD2' // the ids of processes that were picked by name
	Token      Gap = '\uFDD3' // a date, number or random name: never empty, never a path

	gapEnd       = "\uFDDF"
	unknownKinds = string(Unknown) + string(Downloaded) + string(Processes)
)

// Of returns a gap for the value of a variable.
func (g Gap) Of(variable string) string { return string(g) + label(variable) + gapEnd }

// From returns a gap for the output of a program.
func (g Gap) From(program string) string { return string(g) + "-" + label(program) + gapEnd }

// In reports whether text has a gap of this kind.
func (g Gap) In(text string) bool { return strings.ContainsRune(text, rune(g)) }

// label keeps the characters that mean nothing to a shell.
func label(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' {
			return r
		}
		return -1
	}, name[:min(len(name), 40)])
}

// Known reports whether text has no gap other than tokens.
func Known(text string) bool { return len(KnownStart(text)) == len(text) }

// KnownStart returns text up to its first gap other than a token.
func KnownStart(text string) string {
	if !strings.Contains(text, gapEnd[:2]) { // the bytes that all marks start with
		return text
	}
	if i := strings.IndexAny(text, unknownKinds); i >= 0 {
		return text[:i]
	}
	return text
}

// Derived returns a gap for what a program makes of its input, which stays
// downloaded, or a list of processes, if the input was.
func Derived(program, input string) string {
	for _, kind := range []Gap{Downloaded, Processes} {
		if kind.In(input) {
			return kind.From(program)
		}
	}
	return Unknown.From(program)
}

// Show writes the gaps of text for people: $NAME or $(program).
func Show(text string) string {
	var shown strings.Builder
	for {
		i := strings.IndexAny(text, unknownKinds+string(Token))
		if i < 0 {
			return shown.String() + strings.ReplaceAll(text, gapEnd, "")
		}
		shown.WriteString(text[:i])
		var name string
		name, text, _ = strings.Cut(text[i+utf8.RuneLen(rune(Unknown)):], gapEnd)
		if program, ok := strings.CutPrefix(name, "-"); ok {
			shown.WriteString("$(" + program + ")")
		} else if name != "" {
			shown.WriteString("$" + name)
		} else {
			shown.WriteString("…")
		}
	}
}
