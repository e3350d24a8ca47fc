package redact

import "strings"

// named finds the value that follows a name, if the name says it is a secret.
func (s *scanner) named(name span) {
	word := s.text[name.start:name.end]
	after := skip(s.text, name.end, isBlank)
	spaced := after > name.end
	switch {
	case spaced && strings.EqualFold(word, "bearer"):
		s.addIf(s.valueAt(after), func(value string) bool { return len(value) >= 8 && !isWord(value) || looksRandom(value) })
	case spaced && isQuote(at(s.text, after)) && s.isSQLPassword(word):
		s.add(s.valueAt(after))
	case strings.EqualFold(word, "cookie") || strings.EqualFold(word, "set-cookie") || word == "--cookie":
		s.cookies(name.end)
	default:
		if hint := hintOf(word); hint != noHint {
			s.assigned(name, hint)
		}
	}
}

func (s *scanner) isSQLPassword(word string) bool {
	return word == "PASSWORD" ||
		strings.EqualFold(word, "by") && strings.EqualFold(s.previous, "identified") ||
		word == "password" && strings.EqualFold(s.previous, "with")
}

// assigned finds the value in NAME=value, name: value, "name": "value" and
// --name value.
func (s *scanner) assigned(name span, hint hint) {
	word := s.text[name.start:name.end]
	start, joint := s.jointAfter(name)
	if start == name.end {
		return
	}
	if strings.HasSuffix(strings.ToLower(word), "authorization") {
		start = s.skipScheme(start)
	}
	found := s.valueAt(start)
	found.name = word
	isQuoted := found.start > start
	s.addIf(found, func(value string) bool {
		switch {
		case hint == weakHint:
			return looksRandom(value) && (!all(value, isHex) || count(word, isLower) == 0)
		case strings.EqualFold(word, "pass") && !isQuoted: // more often a test report or a counter
			return joint == equalsJoint && !all(value, isDigit)
		case joint == colonJoint && at(s.text, name.start-1) == '/': // an image's tag, a git ref
			return looksRandom(value)
		case joint == blankJoint && word[0] == '-':
			return !isSwitch(word)
		case joint == blankJoint: // aws configure set aws_secret_access_key VALUE
			return looksRandom(value) && !all(word, isLetter)
		case isQuoted:
			return true
		case at(s.text, name.start-1) == '$': // ${TOKEN:-default}, or code in Perl or PHP
			return looksRandom(value)
		case joint == equalsJoint, !isWord(value):
			return true
		default: // a plain word is a value in "password: word", but not in prose or code
			return !strings.Contains(value, ".") && oneOf(at(s.text, found.end), "\x00\r\n\"'\\")
		}
	})
}

// joint is what joins a name to its value.
type joint uint8

const (
	noJoint     joint = iota
	equalsJoint       // NAME=value
	colonJoint        // name:value
	blankJoint        // --name value
	spacedJoint       // name: value, name = value, name => value
)

// jointAfter passes what joins a name to its value, and returns where that starts.
func (s *scanner) jointAfter(name span) (int, joint) {
	i := name.end
	if n := quoteLength(s.text, i); n > 0 && isQuote(at(s.text, name.start-1)) {
		i += n
		if at(s.text, i) == ']' {
			i++
		}
	}
	closed := i
	i = skip(s.text, i, isBlank)
	operator := s.text[i:skip(s.text, i, func(c byte) bool { return c == '=' || c == ':' })]
	switch end := i + len(operator); {
	case operator == "" && closed == name.end:
		return i, blankJoint
	case operator == "=" && i == name.end: // what follows "NAME= " is a command
		return end, equalsJoint
	case operator == "=" && at(s.text, end) == '>':
		return skip(s.text, end+1, isBlank), spacedJoint
	case operator == ":" && i == name.end && !isBlank(at(s.text, end)):
		return end, colonJoint
	case operator == "=" || operator == ":" || operator == ":=":
		return skip(s.text, end, isBlank), spacedJoint
	}
	return name.end, noJoint
}

// skipScheme passes the "Basic" or "Bearer" of an Authorization header.
func (s *scanner) skipScheme(start int) int {
	i := start + quoteLength(s.text, start)
	end := skip(s.text, i, isLetter)
	switch strings.ToLower(sample(s.text[i:end])) {
	case "basic", "bearer", "token", "bot", "apikey", "key", "oauth", "negotiate", "ssws":
		return skip(s.text, end, isBlank)
	}
	return start
}

// cookies finds the values in ": a=b; c=d". Past the first they must look
// random, since the semicolon may as well end a command.
func (s *scanner) cookies(i int) {
	separators := ": \"'"
	for first := true; ; first = false {
		start := skip(s.text, i, func(c byte) bool { return oneOf(c, separators) })
		equals := skip(s.text, start, isName)
		if start == i || equals == start || at(s.text, equals) != '=' {
			return
		}
		found := s.valueAt(equals + 1)
		found.name = s.text[start:equals]
		s.addIf(found, func(value string) bool { return first || looksRandom(value) })
		i, separators = found.end, "; "
		if at(s.text, i) != ';' {
			return
		}
	}
}

// isSwitch reports whether a flag such as --no-password takes no value.
func isSwitch(flag string) bool {
	switch verb, _, _ := strings.Cut(strings.TrimLeft(flag, "-"), "-"); verb {
	case "no", "with", "ask", "show", "skip", "use", "prompt", "generate":
		return true
	}
	return false
}

func isWord(s string) bool {
	return !looksRandom(s) && all(s, func(c byte) bool { return isName(c) && !isDigit(c) || c >= 0x80 })
}
