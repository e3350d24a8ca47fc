package guard

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// lookAlikes pairs letters of other scripts with the Latin ones that they pass for.
const lookAlikes = "аaеeоoрpсcхxуyіiјjѕsԁdһhԛqԝwмmгrкkтtοoαaνvρpιiɡg"

// plainly returns a command as it looks on a terminal: without escape
// sequences and invisible characters, and with look-alikes as what they look
// like. A command is judged both ways, so a disguise never helps.
func plainly(command string) string {
	if !strings.ContainsFunc(command, func(r rune) bool { return r >= utf8.RuneSelf || r < ' ' && r != '\n' && r != '\t' }) {
		return command
	}
	var plain strings.Builder
	for rest := strings.Map(plainSign, withoutEscapes(command)); rest != ""; {
		end := strings.IndexAny(rest, " \t\n") + 1
		if end == 0 {
			end = len(rest)
		}
		word := rest[:end]
		// A word that is really written in another script stays as it is.
		if latin := strings.Map(latinLetter, word); utf8.RuneCountInString(latin) == len(latin) {
			word = latin
		}
		plain.WriteString(word)
		rest = rest[end:]
	}
	return plain.String()
}

func withoutEscapes(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, "\x1b")
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		text = after
		switch {
		case strings.HasPrefix(after, "["):
			text = strings.TrimLeft(after[1:], "0123456789;:?")
			text = text[min(1, len(text)):]
		case strings.HasPrefix(after, "]"):
			text = after[max(strings.IndexAny(after, "\a\x1b"), 0):]
		}
	}
}

func plainSign(r rune) rune {
	switch {
	case r == '\r':
		return '\n'
	case r == '\n' || r == '\t':
		return r
	case unicode.IsSpace(r):
		return ' '
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
		return -1
	case unicode.Is(unicode.Pd, r) || r == '−':
		return '-'
	case r == '∕' || r == '⁄':
		return '/'
	case r == '∼' || r == '˜':
		return '~'
	case '！' <= r && r <= '～' && !strings.ContainsRune("＂＇｀（）；＜＞｜＆＄", r):
		return r - '！' + '!'
	}
	return r
}

func latinLetter(r rune) rune {
	if i := strings.IndexRune(lookAlikes, r); i >= 0 && r >= utf8.RuneSelf {
		return rune(lookAlikes[i+utf8.RuneLen(r)])
	}
	return r
}
