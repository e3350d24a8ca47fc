package redact

import "strings"

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' }

func isVariable(c byte) bool { return isAlnum(c) || c == '_' }
func isName(c byte) bool     { return isVariable(c) || c == '-' || c == '.' }
func isHex(c byte) bool      { return isDigit(c) || 'a' <= c && c <= 'f' || c == '-' }

// isInert reports whether c can neither end a shell word nor start code,
// however often the text is unquoted.
func isInert(c byte) bool {
	return isName(c) || c >= 0x80 || oneOf(c, "!#%*+/:=?@[]^~")
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// at is s[i], or 0 outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// skip returns the first index from i on whose byte is not in the class.
func skip(s string, i int, class func(byte) bool) int {
	for i < len(s) && class(s[i]) {
		i++
	}
	return i
}

// sample bounds the work of judging a value, which keeps the scan linear.
func sample(s string) string { return s[:min(len(s), 96)] }

func all(s string, class func(byte) bool) bool {
	s = sample(s)
	return skip(s, 0, class) == len(s)
}

func count(s string, class func(byte) bool) int {
	n := 0
	for _, c := range []byte(sample(s)) {
		if class(c) {
			n++
		}
	}
	return n
}

// looksRandom tells a generated string from a word, a name or a path.
func looksRandom(s string) bool {
	s = sample(s)
	if len(s) < 16 || count(s, isLetter) == 0 {
		return false
	}
	upper := count(s, isUpper)
	if upper*5 >= len(s) && count(s, isLower)*5 >= len(s) {
		return true
	}
	return count(s, isDigit) >= 3 && !strings.Contains(s, "/")
}
