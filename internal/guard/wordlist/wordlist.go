// Package wordlist is how the guard's tables spell a set of names: one string,
// separated by white space. Unlike a map, it costs nothing when the hook starts.
package wordlist

import "strings"

// Has reports whether word is one of the list's words.
func Has(list, word string) bool {
	if word == "" || len(word) > len(list) {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return !strings.ContainsAny(word, " \t\n")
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
	for rest := list; ; {
		start := strings.IndexByte(rest, '*')
		if start < 0 {
			return Has(list, word)
		}
		end := start
		for start > 0 && rest[start-1] > ' ' {
			start--
		}
		for end < len(rest) && rest[end] > ' ' {
			end++
		}
		if Fits(rest[start:end], word) {
			return true
		}
		rest = rest[end:]
	}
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
