package shell

import (
	"strconv"
	"strings"
)

// maxPrinted bounds what Printf makes by repeating its format.
const maxPrinted = 1 << 20

// Unescape decodes backslash escapes as $'...', printf and echo -e do. A NUL
// becomes a newline, since both only ever separate names.
func Unescape(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !found || after == "" {
			return plain.String()
		}
		var r rune
		if r, text = escaped(after); r == 0 {
			r = '\n'
		}
		plain.WriteRune(r)
	}
}

// escaped decodes the escape that text starts with, after its backslash.
func escaped(text string) (r rune, rest string) {
	if i := strings.IndexByte(`abeEfnrtv\'"`, text[0]); i >= 0 {
		return rune("\a\b\x1b\x1b\f\n\r\t\v\\'\""[i]), text[1:]
	}
	base, width, digits := 16, 0, text[1:]
	switch text[0] {
	case 'x':
		width = 2
	case 'u':
		width = 4
	case 'U':
		width = 8
	default:
		base, width, digits = 8, 3, text
	}
	for n := min(width, len(digits)); n > 0; n-- {
		if code, err := strconv.ParseUint(digits[:n], base, 31); err == nil {
			return rune(code), digits[n:]
		}
	}
	return '\\', text
}

// Printf returns what printf prints, apart from padding.
func Printf(format string, args []string) string {
	format = Unescape(format)
	var out strings.Builder
	for out.Len() < maxPrinted {
		given := len(args)
		for rest := format; rest != ""; {
			var literal string
			literal, rest, _ = strings.Cut(rest, "%")
			out.WriteString(literal)
			if rest = strings.TrimLeft(rest, "-+ #.0123456789"); rest == "" {
				break
			}
			switch verb := rest[0]; {
			case verb == '%':
				out.WriteByte('%')
			case len(args) > 0 && verb == 'b':
				out.WriteString(Unescape(args[0]))
				args = args[1:]
			case len(args) > 0:
				out.WriteString(args[0])
				args = args[1:]
			}
			rest = rest[1:]
		}
		if len(args) == 0 || len(args) == given {
			return out.String()
		}
	}
	return Unknown.From("printf")
}
