// Package code finds the plain destructive calls in Python, JavaScript, Ruby,
// Perl, PHP and awk. It reads tokens, not grammar: it follows strings, simple
// variables and the usual ways to build a path, and nothing more.
package code

import (
	"strings"

	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// Language is a programming language.
type Language uint8

// The languages.
const (
	Python Language = iota
	JavaScript
	Ruby
	Perl
	PHP
	Awk
)

// Source is a program with the facts that it starts from.
type Source struct {
	Language Language
	Text     string
	File     string // "" for inline code
	Dir      string
	Args     []string
	Stdin    string
	Getenv   func(name string) string
}

// Verb is what an action does with its first argument.
type Verb uint8

// The verbs.
const (
	DeleteTree Verb = iota + 1
	Delete
	Read
	Write
	Chdir
	Shell // runs a command line
	Exec  // runs all its arguments as a command
	Fetch // the other arguments are files that it sends
	Query
	Danger // the argument says what
	DumpEnvironment
	ForkBomb
	TooMuch // the rest of the program was not read
)

// Action is one call that matters. What is not known of its arguments is a shell.Gap.
type Action struct {
	Verb Verb
	Args []string
}

// Scan returns a program's actions in the order of its text.
func Scan(source Source) []Action {
	s := &scanner{Source: source, variables: map[string]value{}, aliases: map[string]string{}, bound: map[int]bool{}}
	s.inMemory = strings.Contains(source.Text, ":memory:")
	s.tokens = tokenize(source.Language, source.Text)
	for s.at < len(s.tokens) && len(s.actions) < maxActions {
		s.statement()
	}
	if len(s.tokens) < maxBomb && isForkBomb(source.Text) {
		s.act(ForkBomb, "")
	}
	return s.actions
}

// maxBomb is more tokens than a fork bomb has.
const maxBomb = 40

func isForkBomb(text string) bool {
	return wordlist.Matches("*forkwhilefork* *forkwhile1* *while(1){fork* *whileTrue:os.fork()* *while1:os.fork()* *loop{fork*", strings.Join(strings.Fields(text), ""))
}

type scanner struct {
	Source
	tokens    []token
	at        int
	depth     int
	evals     int
	variables map[string]value
	aliases   map[string]string // of imported names
	inMemory  bool              // the program's database is gone when it ends
	actions   []Action
	bound     map[int]bool // the loop heads that were read ahead of their turn
	downloads bool
}

// value is what an expression comes to.
type value struct {
	text  string
	items []string // of a list
	// name is the dotted name that the expression is, as far as it is only that.
	name string
	// keyword is the name that an argument was given.
	keyword string
}

func unknown(name string) value { return value{text: shell.Unknown.Of(name)} }

// maxActions bounds what a program's lists can multiply its calls into.
const maxActions = 20_000

func (s *scanner) act(verb Verb, args ...string) {
	s.actions = append(s.actions, Action{verb, args})
	if len(s.actions) == maxActions {
		s.actions = append(s.actions, Action{Verb: TooMuch, Args: []string{""}})
	}
}

func (s *scanner) peek(ahead int) token {
	if s.at+ahead < len(s.tokens) {
		return s.tokens[s.at+ahead]
	}
	return token{kind: sign, text: "\n"}
}

// take moves past the next token if it is one of the given signs or words.
func (s *scanner) take(texts string) bool {
	if t := s.peek(0); t.kind > word || !wordlist.Has(texts, t.text) {
		return false
	}
	s.at++
	return true
}

// statement reads an assignment, a loop's head or an expression, or skips a token.
func (s *scanner) statement() {
	start := s.at
	switch name := s.peek(0); {
	case name.kind != word:
		s.expression()
	case s.peek(1).is("="):
		s.at += 2
		s.variables[name.text] = s.expression()
	case s.peek(1).is(",") && s.peek(3).is("="): // as in: handle, path = mkstemp()
		second := s.peek(2).text
		s.at += 4
		s.variables[second] = s.expression()
	case s.Language == JavaScript && s.peek(1).is(":") && strings.HasSuffix(name.text, "Sync"): // as in: {rmSync: remove}
		s.aliases[s.peek(2).text] = name.text
	case s.take("def function sub class"):
		s.at++
	case s.take("for foreach"):
		s.loop()
	case s.take("as"):
		s.aliases[s.peek(0).text] = s.tokens[max(start-1, 0)].text
	default:
		if v := s.expression(); s.take("as") {
			s.variables[s.peek(0).text], s.aliases[s.peek(0).text] = v, v.name
		}
	}
	s.at = max(s.at, start+1)
}

// loop gives a loop's variable what stands for all its items.
func (s *scanner) loop() {
	s.take("(")
	s.take("const let var my")
	name := s.peek(0).text
	s.at++
	if s.take("in of") || s.peek(0).is("(") {
		s.variables[name] = s.expression()
	}
}

// maxLookAhead bounds the search for the loop of a comprehension.
const maxLookAhead = 60

// bindAhead reads the loop head of a comprehension, which comes after its body.
func (s *scanner) bindAhead() {
	start := s.at
	for i := start; i < min(start+maxLookAhead, len(s.tokens)) && !s.tokens[i].is("\n"); i++ {
		if s.tokens[i] == (token{word, "for"}) && !s.bound[i] {
			s.bound[i], s.at = true, i+1
			s.loop()
			break
		}
	}
	s.at = start
}

// bindCallback gives the parameter of the callback that follows, as in
// forEach(x => ...) and each { |x| ... }, what stands for all the items.
func (s *scanner) bindCallback(items value) {
	for ahead := range 4 {
		if t := s.peek(ahead); t.kind == word && !wordlist.Has("do async function", t.text) {
			s.variables[t.text] = value{text: items.text, items: items.items}
			return
		}
	}
}
