package redact

import "strings"

// valueAt measures the value that starts at i, or inside a quote there.
func (s *scanner) valueAt(i int) secret {
	if at(s.text, i) == '$' && at(s.text, i+1) == '\'' {
		i++
	}
	start := i + quoteLength(s.text, i)
	found := secret{span: span{start, s.inertEnd(start)}}
	if start > i {
		if end := closingQuote(s.text, start, s.text[i:start]); end > found.end && !holdsCode(s.text[start:end]) {
			found.quoted = span{start, end}
		}
	}
	return found
}

// inertEnd returns where the inert bytes from i on end.
func (s *scanner) inertEnd(i int) int {
	inValue := func(c byte) bool { return isInert(c) && c != s.delimiter }
	if s.inert.start <= i && i < s.inert.end && isInert(s.text[i]) {
		return s.inert.end
	}
	end := skip(s.text, i, inValue)
	for end > i {
		n := harmlessSymbols(s.text[end:])
		if n == 0 {
			break
		}
		end = skip(s.text, end+n, inValue)
	}
	s.inert = span{i, end}
	return end
}

// harmlessSymbols measures the "$$" or "\!" in the middle of a password.
func harmlessSymbols(s string) int {
	n := skip(s, 0, func(c byte) bool { return c == '$' || c == '\\' })
	if n == 0 {
		return 0
	}
	switch next := at(s, n); {
	case s[n-1] == '\\' && oneOf(next, "!#*@"),
		s[n-1] == '$' && isDigit(next),
		strings.Count(s[:n], "$") == 2 && s[n-1] == '$' && isLetter(next):
		return n
	}
	return 0
}

// quoteLength measures the quote at i, which may be escaped.
func quoteLength(s string, i int) int {
	for _, quote := range [...]string{`'\''`, `'"'"'`, `'`, `"`, `\"`, `\'`, `\\\"`} {
		if strings.HasPrefix(s[i:], quote) {
			return len(quote)
		}
	}
	return 0
}

// closingQuote finds the quote that ends a string on the same line, or returns 0.
func closingQuote(s string, i int, quote string) int {
	for ; i < len(s) && s[i] != '\n'; i++ {
		if strings.HasPrefix(s[i:], quote) {
			return i
		}
		if s[i] == '\\' && quote == `"` {
			i++
		}
	}
	return 0
}

// holdsCode reports whether a value has a substitution or is a reference.
func holdsCode(value string) bool {
	return strings.Contains(value, "$(") || strings.Contains(value, "`") || strings.Contains(value, "${") ||
		strings.HasPrefix(value, "$") && all(value[1:], isVariable) && (count(value, isLower) == 0 || count(value, isDigit) == 0)
}

func (s *scanner) add(found secret) {
	s.addIf(found, func(string) bool { return true })
}

// addIf records a value that could be a secret and that the caller accepts.
func (s *scanner) addIf(found secret, accept func(value string) bool) {
	end := max(found.end, found.quoted.end)
	value := s.text[found.start:end]
	isCall := at(s.text, end) == '(' && all(value, isName)
	isComment := at(value, 0) == '#' && isBlank(at(s.text, found.start-1))
	if value != "" && !isCall && !isComment && !isPublic(value) && accept(value) {
		s.secrets = append(s.secrets, found)
	}
}

// isPublic reports whether a value is plainly no secret: a path, an address,
// the next flag, a placeholder, a setting or a type.
func isPublic(value string) bool {
	value = sample(value)
	for _, prefix := range [...]string{"./", "../", "~/", "--", "{{", "@/", "@.", "@~", "@-", "%x"} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	scheme := skip(value, 0, isLower)
	switch last := value[len(value)-1]; {
	case value[0] == '/' || oneOf(value[0], "-@") && isWord(value[1:]):
		return !looksRandom(value)
	case value[0] == '<' && last == '>', value[0] == '%' && last == '%', isBlank(value[0]),
		strings.HasPrefix(value[scheme:], "://"), strings.Trim(value, "*.^[]+?:") == "":
		return true
	case strings.Contains(value, "/../"), strings.HasPrefix(value, "os.environ"), strings.HasPrefix(value, "process.env"):
		return true
	}
	switch strings.ToLower(value) {
	case "0", "1", "true", "false", "yes", "no", "on", "off", "null", "nil", "none", "undefined", "string", "str", "read", "write":
		return true
	}
	return false
}
