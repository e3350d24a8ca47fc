// Package words is the wording that pages and messages share.
package words

import (
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Count writes "1 file" or "2 files".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun + "s"
}

// Capital starts a sentence or a label.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Length counts UTF-16 units, the strictest measure that any chat service uses.
func Length(text string) int { return len(utf16.Encode([]rune(text))) }

// Clip cuts a text whose Length is over limit, so that it fits with "…" at its end.
func Clip(text string, limit int) string {
	length, end := 0, 0
	for at, r := range text {
		if length < limit {
			end = at
		}
		if length += utf16.RuneLen(r); length > limit {
			return text[:end] + "…"
		}
	}
	return text
}
