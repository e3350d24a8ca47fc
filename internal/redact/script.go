package redact

import (
	"path"
	"strings"
)

// script is what can be told about a command from its words alone. It ignores
// quotes, so it holds for code at any depth and for text that does not parse,
// and it errs towards seeing code.
type script struct {
	source string
	// programs holds the starts of the words that may name a program.
	programs map[int]bool
	// expanded holds the variables that the command uses.
	expanded map[string]bool
	// evaluations counts the times that text may be read again as code.
	evaluations int
	// computed is set when some program or code comes from an expansion or a pipe.
	computed bool
}

// runner describes a program that runs what its arguments say.
type runner struct {
	// operands counts the plain words up to and including the program it runs.
	operands int
	// evaluations is 1 for a shell, and 2 for a language whose quoting is not the shell's.
	evaluations int
}

func runnerOf(word string) runner {
	switch strings.TrimRight(strings.TrimSuffix(path.Base(word), ".exe"), "0123456789.") {
	case "sudo", "doas", "nohup", "nice", "ionice", "time", "exec", "command", "builtin", "setsid", "stdbuf", "strace",
		"busybox", "npx", "-exec", "-execdir", "-ok", "if", "then", "else", "elif", "while", "until", "do", "!", "{":
		return runner{operands: 1}
	case "timeout", "chroot", "taskset", "chrt":
		return runner{operands: 2}
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "eval", "source", "env", "xargs", "watch", "trap", "alias", "script":
		return runner{operands: 1, evaluations: 1}
	case "ssh", "su", "runuser", "flock", "parallel", "tmux", "screen":
		return runner{operands: 2, evaluations: 1}
	case "python", "node", "deno", "bun", "perl", "ruby", "php", "lua", "awk", "fish", "pwsh", "powershell", "cmd", "osascript":
		return runner{evaluations: 2}
	}
	return runner{}
}

func readScript(source string) script {
	s := script{source: source, programs: map[int]bool{}, expanded: map[string]bool{}}
	operands, afterOption, piped := 1, false, false
	for i := 0; i < len(source); {
		end := skip(source, i, func(c byte) bool { return !oneOf(c, " \t\r\n;&|()`<>") })
		if end == i {
			if c := source[i]; oneOf(c, "\n;&|()`") {
				s.computed = s.computed || c == '`' && operands > 0
				operands, afterOption, piped = 1, false, c == '|'
			}
			i++
			continue
		}
		word := unquote(source[i:end])
		s.noteExpansions(word)
		isOption := strings.HasPrefix(word, "-")
		if operands > 0 && !isOption && word != "" && !isAssignment(word) {
			s.programs[skip(source, i, func(c byte) bool { return isQuote(c) || c == '\\' })] = true
			s.computed = s.computed || strings.Contains(word, "$")
			if word == "." {
				word = "source"
			}
			if !afterOption {
				operands--
			}
		}
		// No runner has such a flag, so its program has been named, unless the
		// flag is itself the argument of an option.
		if isOption && !afterOption && hintOf(word) != noHint {
			operands = 0
		}
		if runs := runnerOf(word); runs != (runner{}) {
			operands = runs.operands
			s.evaluations += runs.evaluations
			s.computed = s.computed || piped && runs.evaluations == 1
		}
		afterOption, i = isOption || afterOption && source[end-1] == '\\', end
	}
	return s
}

func unquote(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '"' || r == '\'' || r == '\\' {
			return -1
		}
		return r
	}, word)
}

func isAssignment(word string) bool { return at(word, skip(word, 0, isVariable)) == '=' }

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
		case found.generated || !mayRun && (found.quoted.end == 0 || count(value, isAlnum) > 0) || looksRandom(value) && !strings.Contains(value, "/"):
			spans = append(spans, found.span)
		}
	}
	return spans
}
