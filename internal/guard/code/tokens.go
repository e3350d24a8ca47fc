package code

import "strings"

type kind uint8

const (
	sign kind = iota
	word
	text     // a string, without its quotes
	template // a string with expressions in it
	command  // a string that is run by a shell
	wordList // a string that stands for a list of its words
)

type token struct {
	kind kind
	text string
}

func (t token) is(s string) bool { return t.kind == sign && t.text == s }

// tokenize splits source into tokens, without comments and regular expressions.
func tokenize(language Language, source string) []token {
	var tokens []token
	previous := token{sign, "\n"}
	for source != "" {
		t, length := next(language, source, previous)
		source = source[min(length, len(source)):]
		if t == (token{}) {
			continue
		}
		if t.kind >= text && previous.kind == word && isStringPrefix(language, previous.text) {
			tokens = tokens[:len(tokens)-1]
		}
		tokens, previous = append(tokens, t), t
	}
	return tokens
}

func isStringPrefix(language Language, name string) bool {
	return language == Python && len(name) <= 2 && strings.Trim(name, "rbfuRBFU") == ""
}

// next returns the token that source starts with, or none, and the length to move on by.
func next(language Language, source string, previous token) (token, int) {
	c := source[0]
	slashComments := language == JavaScript || language == PHP
	switch {
	case c == ' ' || c == '\t' || c == '\r':
		return token{}, 1
	case c == '#' && language != JavaScript, slashComments && strings.HasPrefix(source, "//"):
		return token{}, lengthTo(source, 1, "\n")
	case slashComments && strings.HasPrefix(source, "/*"):
		return token{}, lengthTo(source, 2, "*/") + 2
	case c == '\'' || c == '"' || c == '`':
		return quoted(language, source, previous)
	case c == '/' && language != Python && previous.kind == sign && strings.ContainsAny(previous.text, "(,=~!&|:{;\n"):
		return token{}, closing(source, "/", "\n") + 1
	case language == Ruby && strings.HasPrefix(source, "%x"), language == Perl && strings.HasPrefix(source, "qx"):
		if t, length := bracketed(command, source); length > 0 {
			return t, length
		}
	case language == Ruby && strings.HasPrefix(source, "%w"), language == Perl && strings.HasPrefix(source, "qw"):
		if t, length := bracketed(wordList, source); length > 0 {
			return t, length
		}
	case strings.HasPrefix(source, "::"), strings.HasPrefix(source, "->") && language != Python, strings.HasPrefix(source, "?."):
		return token{sign, "."}, 2
	case c == '.' && (language == Perl || language == PHP):
		return token{sign, "+"}, 1
	case strings.HasPrefix(source, "=="), strings.HasPrefix(source, "=>"), strings.HasPrefix(source, "=~"):
		return token{sign, source[:2]}, 2
	}
	length := 0
	for length < len(source) && isWordByte(source[length]) {
		length++
	}
	if length == 0 {
		return token{sign, source[:1]}, 1
	}
	return token{word, source[:length]}, length
}

// bracketed reads a literal of two letters and a bracketed text, such as qx(ls).
func bracketed(kind kind, source string) (token, int) {
	i := strings.IndexByte("({[/", source[min(2, len(source)-1)])
	if i < 0 {
		return token{}, 0
	}
	end := lengthTo(source, 3, ")}]/"[i:i+1])
	return token{kind, source[3:end]}, end + 1
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func lengthTo(source string, from int, end string) int {
	if i := strings.Index(source[from:], end); i >= 0 {
		return from + i
	}
	return len(source)
}

// closing returns where the string that source starts with ends: at its quote,
// or at one of the bytes that it cannot hold.
func closing(source, quote, breaks string) int {
	for i := len(quote); i < len(source); i++ {
		if source[i] == '\\' {
			i++
		} else if strings.HasPrefix(source[i:], quote) || strings.IndexByte(breaks, source[i]) >= 0 {
			return i
		}
	}
	return len(source)
}

func quoted(language Language, source string, previous token) (token, int) {
	quote := source[:1]
	if triple := strings.Repeat(quote, 3); language == Python && strings.HasPrefix(source, triple) {
		quote = triple
	}
	breaks := ""
	if (quote == `"` || quote == "'") && (language == Python || language == JavaScript) {
		breaks = "\n"
	}
	end := closing(source, quote, breaks)
	t := token{text, source[len(quote):end]}
	switch {
	case quote == "`" && (language != JavaScript || previous.text == "$"):
		t.kind = command
	case quote == "`", quote == `"` && (language == Ruby || language == Perl || language == PHP),
		previous.kind == word && isStringPrefix(language, previous.text) && strings.ContainsAny(previous.text, "fF"):
		t.kind = template
	}
	return t, end + len(quote)
}
