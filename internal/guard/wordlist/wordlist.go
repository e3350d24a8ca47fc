// Package wordlist is how the guard's tables spell a set of names: one string,
// separated by white space. Unlike a map, it costs nothing when the hook starts.
package wordlist

import "strings"

// Has reports whether word is one of the list's words.
func Has(list, word string) bool {
	if word == "" || strings.ContainsAny(word, " \t\n") {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return true
		}
		from = start + 1
	}
}

// HasAny reports whether any of the words is in the list.
func HasAny(list string, words []string) bool {
	for _, word := range words {
		if Has(list, word) {
			return true
		}
	}
	return false
}

// Matches reports whether word fits one of the list's patterns.
func Matches(list, word string) bool {
	if !strings.Contains(list, "*") {
		return Has(list, word)
	}
	for pattern := range strings.FieldsSeq(list) {
		if Fits(pattern, word) {
			return true
		}
	}
	return false
}

// Fits reports whether word fits a pattern in which * stands for any text.
func Fits(pattern, word string) bool {
	prefix, pattern, starred := strings.Cut(pattern, "*")
	word, ok := strings.CutPrefix(word, prefix)
	if !ok || !starred {
		return ok && word == ""
	}
	for {
		middle, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(word, middle)
		}
		if _, word, ok = strings.Cut(word, middle); !ok {
			return false
		}
		pattern = rest
	}
}
