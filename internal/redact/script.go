package redact

import "strings"

// script is what can be told about a command from its words alone. It ignores
// quotes, so it holds for code at any depth and for text that does not parse,
// and it errs towards seeing code.
type script struct {
	source string
	// programs holds the starts of the words that may name a program or set its environment.
	programs map[int]bool
	// expanded holds the variables that the command uses.
	expanded map[string]bool
	// evaluations counts the times that text may be read again as code.
	evaluations int
	// computed is set when some program or code comes from an expansion or a pipe.
	computed bool
	// writes is set when the command may write a script for itself to run.
	writes bool
}

const wordBreaks = " \t\r\n;&|()`<>"

// position is where a word stands in its command.
type position struct {
	// operands counts the plain words left up to and including the program.
	operands int
	// isArgument is set after an option or a redirection, which may take the word.
	isArgument bool
	piped      bool
}

func readScript(source string) script {
	s := script{source: source, programs: map[int]bool{}, expanded: map[string]bool{}}
	s.writes = strings.Count(source, ">") > strings.Count(source, ">&")+strings.Count(source, ">/dev/null") ||
		strings.Contains(source, "tee ")
	here := position{operands: 1}
	valueEnd := 0 // of an assignment or argument, which may hold spaces and still come before the program
	for i := 0; i < len(source); {
		end := skip(source, i, func(c byte) bool { return !oneOf(c, wordBreaks) })
		switch c := source[i]; {
		case end > i:
			here.isArgument = here.isArgument || oneOf(at(source, i-1), ")`") // the rest of an earlier word
			if i >= valueEnd && here.operands > 0 && (here.isArgument || isAssignment(source[i:end])) {
				valueEnd = wordEnd(source, i)
			}
			here = s.readWord(span{i, end}, here)
			if end == valueEnd {
				here.operands = max(here.operands, 1)
			}
		case c == '<' || c == '>':
			here.isArgument = true
		case oneOf(c, "\n;&|()`"):
			s.computed = s.computed || c == '`' && here.operands > 0
			here = position{operands: 1, isArgument: oneOf(at(source, i-1), "<>"), piped: c == '|'}
		}
		i = max(end, i+1)
	}
	return s
}

// readWord takes note of one word and returns the position of the next.
func (s *script) readWord(bounds span, here position) position {
	word := unquote(s.source[bounds.start:bounds.end])
	s.noteExpansions(word)
	isOption := strings.HasPrefix(word, "-")
	switch {
	case here.operands == 0 || word == "":
	case isAssignment(word):
		s.programs[bounds.start] = true
	case !isOption:
		s.programs[skip(s.source, bounds.start, func(c byte) bool { return isQuote(c) || c == '\\' })] = true
		s.computed = s.computed || strings.Contains(strings.TrimPrefix(word, "$HOME/"), "$")
		if s.writes && strings.Contains(word, "/") && !here.isArgument {
			s.evaluations++ // it may be the file just written
		}
		if word == "." {
			word = "source"
		}
		if isDescriptor := all(word, isDigit) && oneOf(at(s.source, bounds.end), "<>"); !here.isArgument && !isDescriptor {
			here.operands--
		}
	case !here.isArgument && hintOf(word) != noHint:
		here.operands = 0 // no runner has such a flag, so its program has been named
	}
	if runs := runnerOf(word); runs != (runner{}) {
		here.operands = max(here.operands, runs.operands)
		if !runs.takesFile || s.writes || !startsWithFile(s.source[bounds.end:]) {
			s.evaluations += runs.evaluations
			s.computed = s.computed || here.piped && runs.evaluations == 1
		}
	}
	here.isArgument = isOption
	return here
}

// wordEnd returns where the shell word at i ends, minding quotes.
func wordEnd(source string, i int) int {
	var quote byte
	for ; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote == 0 && isQuote(c):
			quote = c
		case quote == 0 && oneOf(c, wordBreaks):
			return i
		case c == quote:
			quote = 0
		}
	}
	return len(source)
}

// quoteEnd returns where the shell's string that opens at i closes.
func quoteEnd(source string, i int) int {
	quote := source[i]
	for i++; i < len(source) && source[i] != quote; i++ {
		if source[i] == '\\' && quote == '"' {
			i++
		}
	}
	return i
}

func unquote(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '"' || r == '\'' || r == '\\' {
			return -1
		}
		return r
	}, word)
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && !strings.ContainsAny(name, "$/") && !strings.HasPrefix(name, "-")
}

func (s *script) noteExpansions(word string) {
	for found := true; found; {
		if _, word, found = strings.Cut(word, "$"); found {
			word = strings.TrimLeft(word, "{!")
			s.expanded[word[:skip(word, 0, isVariable)]] = true
		}
	}
}

// evaluates reports whether a value may be read again as code.
func (s script) evaluates() bool { return s.computed || s.evaluations > 0 }

// maskable returns the parts of the secrets that cannot run.
func (s script) maskable(secrets []secret) []span {
	var quoted literals
	spans := make([]span, 0, len(secrets))
	for _, found := range secrets {
		used := found.name != "" && s.expanded[found.name]
		if found.quoted.end > 0 && quoted == nil {
			quoted = findLiterals(s)
		}
		value := s.source[found.start:found.end]
		mayRun := s.programs[found.start] || used && (s.computed || found.quoted.end > 0 && s.evaluates())
		switch {
		case quoted.holds(found.quoted) && !mayRun:
			spans = append(spans, span{found.start, found.quoted.end})
		case found.generated || !mayRun && (found.quoted.end == 0 || count(value, isAlnum) > 0) || looksRandom(value) && !strings.ContainsAny(value, "/="):
			spans = append(spans, found.span)
		}
	}
	return spans
}
