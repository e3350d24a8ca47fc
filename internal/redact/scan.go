package redact

import "strings"

// secret is a value that should be hidden.
type secret struct {
	// span is the inert part of the value, and may be empty.
	span
	// quoted runs from just inside the value's opening quote to the value's
	// end. It is set when the value goes on past span.
	quoted span
	// name is what the value is assigned to, if anything.
	name string
	// generated marks a known token format, which is nothing but a secret.
	generated bool
}

// scanner finds secrets in one pass over the names in a text. It knows nothing
// of shell grammar, so it reads code, JSON and prose alike.
type scanner struct {
	text    string
	secrets []secret
	// previous is the name before the current one.
	previous string
	// flag is the short password flag of the program last named in this command.
	flag shortFlag
	// argumentEnd is the end of that program's latest quoted argument, in which
	// an ampersand or a line end does not end the command.
	argumentEnd int
	// delimiter parts a sed substitution in this command, and so ends a value.
	delimiter byte
	// inert is the run that inertEnd measured last.
	inert span
}

func findSecrets(text string) []secret {
	s := scanner{text: text}
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case isName(c):
			name := span{i, skip(text, i, isName)}
			i = s.visit(name)
			s.previous = text[name.start:name.end]
		case c == '\\' && oneOf(at(text, i+1), "nrt\n"):
			i += 2
		case isQuote(c) && s.flag.name != "" && i >= s.argumentEnd && oneOf(at(text, i-1), " ="):
			s.argumentEnd = quoteEnd(text, i) + 1
			i++
		case oneOf(c, ";|&\n") && i >= s.argumentEnd:
			s.flag, s.delimiter = shortFlag{}, 0
			i++
		default:
			i++
		}
	}
	return s.secrets
}

// visit looks for secrets in and after a name, and returns where to go on.
func (s *scanner) visit(name span) int {
	word, rest := s.text[name.start:name.end], s.text[name.end:]
	s.tokens(name)
	switch {
	case strings.HasPrefix(rest, "://"):
		s.userInfo(name)
	case word == "s" && oneOf(at(rest, 0), "/#@!%:") && oneOf(at(s.text, name.start-1), "'\" ;"):
		s.delimiter = rest[0]
	case word == "-----BEGIN":
		s.privateKey(name.end)
	case word == "hooks.slack.com" || word == "discord.com":
		s.webhook(name.end)
	case word[0] == '-' && s.passwordFlag(name):
	default:
		// In another program's argument, "http" is a protocol and not a client.
		if flag, ok := shortFlagOf(word, s.previous); ok && (name.start >= s.argumentEnd || !strings.HasPrefix(word, "http")) {
			s.flag = flag
		}
		s.named(name)
	}
	if n := len(s.secrets); n > 0 {
		return max(name.end, s.secrets[n-1].end)
	}
	return name.end
}

func (s *scanner) addGenerated(start, end int) {
	s.secrets = append(s.secrets, secret{span: span{start, end}, generated: true})
}
