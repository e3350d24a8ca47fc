package code

import (
	"strconv"
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

const (
	maxDepth = 100
	// maxValue bounds a string that is built from others. No path or command is longer.
	maxValue = 8 << 10
)

// expression reads operands joined by + and by pathlib's /.
func (s *scanner) expression() value {
	if s.depth >= maxDepth {
		return unknown("")
	}
	s.depth++
	defer func() { s.depth-- }()
	v := s.postfix(s.operand())
	for {
		switch {
		case s.take("+"):
			v = joined("", v.text, s.postfix(s.operand()).text)
		case s.take("/"):
			v = value{text: joinPath([]value{v, s.postfix(s.operand())})}
		case s.take("%"):
			v = joined("", strings.Replace(v.text, "%s", s.postfix(s.operand()).text, 1))
		default:
			return v
		}
	}
}

func joined(separator string, parts ...string) value {
	if text := strings.Join(parts, separator); len(text) <= maxValue {
		return value{text: text}
	}
	return unknown("")
}

func (s *scanner) operand() value {
	t := s.peek(0)
	switch {
	case t.kind == text:
		s.at++
		return value{text: shell.Unescape(t.text)}
	case t.kind == wordList:
		s.at++
		return value{text: t.text, items: strings.Fields(t.text)}
	case t.kind == template:
		s.at++
		return s.interpolate(t.text)
	case t.kind == command:
		s.at++
		s.act(Shell, s.interpolate(t.text).text)
		return unknown("")
	case s.take("await new return"):
		return s.expression()
	case t.kind == word:
		s.at++
		if v, ok := s.variables[t.text]; ok {
			return value{text: v.text, items: v.items, name: v.name}
		}
		return s.named(s.canonical(t.text))
	case s.take("("):
		return list(s.arguments(")"))
	case s.take("["):
		s.bindAhead()
		v := list(s.arguments("]"))
		if v.items == nil {
			v.items = []string{v.text}
		}
		return v
	}
	return unknown("")
}

func (s *scanner) canonical(name string) string {
	if original := s.aliases[name]; original != "" {
		return original
	}
	return name
}

// list returns the value of a list, whose text stands for any of its items.
func list(values []value) value {
	if len(values) == 1 {
		return values[0]
	}
	v := unknown("")
	for _, item := range values {
		v.items = append(v.items, item.text)
	}
	return v
}

// postfix reads the attributes, calls and subscripts after an operand.
func (s *scanner) postfix(v value) value {
	receiver := unknown("")
	for {
		switch next := s.peek(1); {
		case s.peek(0).is(".") && next.kind == word:
			s.at += 2
			if wordlist.Has("forEach map each", next.text) {
				s.bindCallback(v)
			}
			receiver, v = v, s.attribute(v, next.text)
		case s.Language == Ruby && s.peek(0).is("!") && next.is("("): // a part of the method's name
			s.at++
		case s.take("("):
			receiver, v = unknown(""), s.call(v.name, receiver, s.arguments(")"))
		case s.take("["):
			v = s.subscript(v, list(s.arguments("]")))
		case v.name == "$ENV" && s.take("{"):
			s.at += 2
			v = value{text: s.Getenv(next.text)}
		case s.takesBareArguments(v.name):
			return s.call(v.name, receiver, s.arguments("\n"))
		default:
			if s.Language == Ruby && receiver.name != "" && wordlist.Has(wipes+" rmtree", method(v.name)) {
				return s.call(v.name, receiver, nil)
			}
			return v
		}
	}
}

// takesBareArguments spots a call without brackets, as Ruby and Perl allow.
func (s *scanner) takesBareArguments(name string) bool {
	t := s.peek(0)
	return (s.Language == Ruby || s.Language == Perl) && name != "" && t.kind != sign &&
		!wordlist.Has("if unless do or and for foreach while end", t.text) &&
		wordlist.Matches("system exec unlink rmtree remove_tree chdir open rename eval rm_r* FileUtils.* File.* Dir.*", name)
}

func method(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// arguments reads values up to a closing sign.
func (s *scanner) arguments(end string) []value {
	var values []value
	for fresh := true; s.at < len(s.tokens); {
		t := s.peek(0)
		switch {
		case t.is(end) || end == "\n" && (t.is(";") || t.is("}") || t.is(")")):
			s.at++
			return values
		case t.is(","):
			s.at, fresh = s.at+1, true
		case t.is("{") && s.peek(1).is("}") && s.peek(2).is(end) && values == nil: // an empty filter is none
			s.at += 2
		case t.is("\n"), t.is("{"):
			s.at++
		case t.kind == word && (s.peek(1).is("=") || s.peek(1).is(":")):
			s.at += 2
			v := s.expression()
			if !fresh { // an assignment in a callback's body, not a named argument
				s.variables[t.text] = v
			}
			v.keyword = t.text
			values, fresh = append(values, v), false
		default:
			start := s.at
			if v := s.expression(); fresh {
				values = append(values, v)
			}
			s.at, fresh = max(s.at, start+1), false
		}
	}
	return values
}

func (s *scanner) subscript(v, index value) value {
	switch n, err := strconv.Atoi(index.name); {
	case wordlist.Has(environments, v.name):
		return value{text: s.Getenv(index.text)}
	case v.name == "Dir":
		return value{text: index.text}
	case err != nil:
	case v.name == "sys.argv" && n >= 1 && n <= len(s.Args):
		return value{text: s.Args[n-1]}
	case v.name == "process.argv" && s.File != "" && n >= 2 && n-2 < len(s.Args):
		return value{text: s.Args[n-2]}
	}
	return unknown("")
}

// interpolate fills in the expressions of a string.
func (s *scanner) interpolate(text string) value {
	opener := [...]string{Python: "{", JavaScript: "${", Ruby: "#{", Perl: "$", PHP: "$", Awk: "${"}[s.Language]
	var parts []string
	for {
		before, after, found := strings.Cut(text, opener)
		parts = append(parts, shell.Unescape(before))
		if !found {
			return joined("", parts...)
		}
		var inner string
		switch {
		case opener != "$":
			inner, text, _ = strings.Cut(after, "}")
		case strings.HasPrefix(after, "ENV{"):
			inner, text, _ = strings.Cut(after, "}")
			inner = "$" + inner
		default:
			text = strings.TrimLeftFunc(after, func(r rune) bool { return r < 0x80 && r != '$' && isWordByte(byte(r)) })
			inner = "$" + after[:len(after)-len(text)]
		}
		tokens, at := s.tokens, s.at
		s.tokens, s.at = tokenize(s.Language, inner), 0
		parts = append(parts, s.expression().text)
		s.tokens, s.at = tokens, at
	}
}
