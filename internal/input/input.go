// Package input cleans text as people type and paste it, and refuses the rest
// with a message that names the field.
package input

import (
	"net/mail"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"belay/internal/api"
)

// Form cleans the fields of one input, and keeps the first fault in Err.
type Form struct {
	Err error
}

// Refuse records a fault in a field, unless an earlier one was found.
func (f *Form) Refuse(field, format string, args ...any) {
	if f.Err == nil {
		f.Err = api.Invalidf(field, format, args...)
	}
}

// Line is a required single line of at most limit characters.
func (f *Form) Line(field, value string, limit int) string {
	return f.required(field, f.OptionalLine(field, value, limit))
}

// OptionalLine joins its words with single spaces.
func (f *Form) OptionalLine(field, value string, limit int) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return f.bounded(field, strings.Join(strings.FieldsFunc(value, isGap), " "), limit)
}

// Text is required text of at most limit characters.
func (f *Form) Text(field, value string, limit int) string {
	return f.required(field, f.OptionalText(field, value, limit))
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")

// OptionalText gives it Unix line ends and no space around it, except for the
// indentation that makes a first line code in Markdown.
func (f *Form) OptionalText(field, value string, limit int) string {
	text := strings.TrimRightFunc(lineEnds.Replace(value), unicode.IsSpace)
	indent := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	start := strings.LastIndexByte(text[:indent], '\n') + 1
	if !strings.HasPrefix(text[start:], "    ") && !strings.HasPrefix(text[start:], "\t") {
		start = indent
	}
	return f.bounded(field, text[start:], limit)
}

const maxEmail = 254

// Email is a required mail address, in lower case.
func (f *Form) Email(field, value string) string {
	// An address that is copied from a mail program may have direction marks round it.
	value = f.Line(field, strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, value), maxEmail)
	if _, err := mail.ParseAddress(value); err != nil {
		value = strings.ReplaceAll(value, " ", "")
	}
	address, err := mail.ParseAddress(value)
	if err == nil {
		// Without its quotes, an address such as "a b"@example.com is none.
		_, err = mail.ParseAddress("<" + address.Address + ">")
	}
	if err != nil {
		f.Refuse(field, "%q is not a mail address.", value)
		return ""
	}
	return strings.ToLower(address.Address)
}

var wordJoiners = strings.NewReplacer(" ", "_", "-", "_")

// Choice is one of choices, in any letter case; empty gives the fallback.
func Choice[T ~string](f *Form, field string, value, fallback T, choices []T) T {
	choice := T(wordJoiners.Replace(strings.ToLower(strings.TrimSpace(string(value)))))
	if choice == "" {
		return fallback
	}
	if !slices.Contains(choices, choice) {
		names := make([]string, len(choices))
		for i, name := range choices {
			names[i] = string(name)
		}
		f.Refuse(field, "The %s must be one of: %s.", label(field), strings.Join(names, ", "))
	}
	return choice
}

func (f *Form) required(field, value string) string {
	if value == "" {
		f.Refuse(field, "The %s is missing.", label(field))
	}
	return value
}

func (f *Form) bounded(field, value string, limit int) string {
	if length := utf8.RuneCountInString(value); length > limit {
		f.Refuse(field, "The %s has %d characters; the limit is %d.", label(field), length, limit)
	}
	return strings.ToValidUTF8(value, "\uFFFD")
}

func label(field string) string { return strings.ReplaceAll(field, "_", " ") }
