package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// fieldBuilder gathers the fields that words expand to.
type fieldBuilder struct {
	fields  []string
	current strings.Builder
	started bool
}

func (b *fieldBuilder) write(text string) {
	b.current.WriteString(text)
	b.started = true
}

func (b *fieldBuilder) end() {
	if b.started {
		b.fields = append(b.fields, b.current.String())
	}
	b.current.Reset()
	b.started = false
}

// split writes the result of an unquoted expansion, in which white space ends a field.
func (b *fieldBuilder) split(text string) {
	for text != "" {
		i := strings.IndexAny(text, " \t\n")
		if i < 0 {
			b.write(text)
			return
		}
		if i > 0 {
			b.write(text[:i])
		}
		b.end()
		text = text[i+1:]
	}
}

// fields expands words as the arguments of a command.
func (sh *interpreter) fields(words ...*syntax.Word) []string {
	var b fieldBuilder
	for _, word := range words {
		if word == nil {
			continue
		}
		sh.eachBraced(word, func(parts []syntax.WordPart) {
			sh.expand(&b, parts, b.split)
			b.end()
		})
	}
	return b.fields
}

// text expands a word that stays one string, such as the value of an assignment.
func (sh *interpreter) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var b fieldBuilder
	sh.expand(&b, word.Parts, b.write)
	b.end()
	return strings.Join(b.fields, " ")
}

func (sh *interpreter) expand(b *fieldBuilder, parts []syntax.WordPart, unquoted func(string)) {
	for i, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text := p.Value
			if !b.started && text != "" {
				text = sh.tilde(b, text, i == len(parts)-1)
			}
			if text != "" && sh.spend(len(text)) {
				b.write(unescape(text, ""))
			}
		case *syntax.SglQuoted:
			sh.spend(len(p.Value))
			if p.Dollar {
				b.write(Unescape(p.Value))
			} else {
				b.write(p.Value)
			}
		case *syntax.DblQuoted:
			sh.doubleQuoted(b, p)
		default:
			unquoted(strings.Join(sh.expansion(part), " "))
		}
	}
}

func (sh *interpreter) doubleQuoted(b *fieldBuilder, quoted *syntax.DblQuoted) {
	if len(quoted.Parts) == 0 {
		b.write("")
	}
	for _, part := range quoted.Parts {
		if _, ok := part.(*syntax.Lit); ok {
			b.write(sh.quoted([]syntax.WordPart{part}, "$`\"\\"))
			continue
		}
		for i, value := range sh.expansion(part) {
			if i > 0 {
				b.end()
			}
			b.write(value)
		}
	}
}

// quoted expands text in which a backslash escapes only the given characters.
func (sh *interpreter) quoted(parts []syntax.WordPart, escapable string) string {
	var text strings.Builder
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok && sh.spend(len(lit.Value)) {
			text.WriteString(unescape(lit.Value, escapable))
		} else if !ok {
			text.WriteString(strings.Join(sh.expansion(part), " "))
		}
	}
	return text.String()
}

// unescape removes the backslashes before the escapable characters, or before
// any character if none is given.
func unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}

// tilde writes the home directory that a word starts with, also after "name=",
// and returns the rest of the word.
func (sh *interpreter) tilde(b *fieldBuilder, text string, last bool) string {
	start := 0
	if text[0] != '~' {
		if start = strings.Index(text, "=~") + 1; start == 0 {
			return text
		}
	}
	user, _, slashed := strings.Cut(strings.Replace(text[start+1:], ":", "/", 1), "/")
	home, _ := sh.get("HOME")
	switch {
	case !slashed && !last || label(user) != user && user != "+":
		return text
	case user == "+":
		home = sh.dir()
	case user == "-":
		home, _ = sh.get("OLDPWD")
	case user == "root":
		home = "/root"
	case user != "" && path.Dir(home) == "/":
		home = "/home/" + user
	case user != "":
		home = path.Dir(home) + "/" + user
	}
	b.write(text[:start] + home)
	return text[start+1+len(user):]
}

// expansion returns the value of a part that starts with $, or is like one. It
// is one string, except for "$@" and arrays.
func (sh *interpreter) expansion(part syntax.WordPart) []string {
	values := []string{""}
	sh.nest(func() {
		switch p := part.(type) {
		case *syntax.ParamExp:
			values = sh.parameter(p)
		case *syntax.CmdSubst:
			values[0] = strings.TrimRight(sh.capture(p.Stmts, sh.stdin).Text, "\n")
		case *syntax.ProcSubst:
			values[0] = sh.processFile(p)
		case *syntax.ExtGlob:
			values[0] = "*"
		default:
			sh.calculate(part)
			values[0] = Token.Of("")
		}
	})
	for _, value := range values {
		if !sh.spend(1 + len(value)) {
			return nil
		}
	}
	return values
}

func (sh *interpreter) capture(stmts []*syntax.Stmt, input Stream) (out Stream) {
	stdin, captured, readers := sh.stdin, sh.captured, sh.readers
	sh.stdin, sh.captured, sh.readers = input, true, nil
	sh.subshell(func() { out = sh.stmts(stmts) })
	sh.stdin, sh.captured, sh.readers = stdin, captured, readers
	sh.sources = addSources(sh.sources, out.Sources)
	return out
}

// processFile reads <(...) or >(...), and returns the file that stands for it.
func (sh *interpreter) processFile(p *syntax.ProcSubst) string {
	if p.Op == syntax.CmdOut {
		sh.capture(p.Stmts, Stream{Text: Derived("", sh.stdin.Text)})
		return "/dev/null"
	}
	out := sh.capture(p.Stmts, sh.stdin)
	file := "/dev/fd/" + strconv.Itoa(sh.budget.work)
	sh.world.WriteTo(Output{Path: file, Data: Stream{Text: out.Text}})
	return file
}

// substituteIn reads the commands inside a node whose own value does not matter.
func (sh *interpreter) substituteIn(node syntax.Node) {
	eachSubstitution(node, func(part syntax.WordPart) { sh.expansion(part) })
}

// calculate reads arithmetic, which leaves some number in the variables that it sets.
func (sh *interpreter) calculate(node syntax.Node) {
	counts := func(operand syntax.ArithmExpr) {
		if word, ok := operand.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
			sh.set(word.Lit(), Token.Of(word.Lit()))
		}
	}
	sh.substituteIn(node)
	syntax.Walk(node, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.UnaryArithm:
			if n.Op == syntax.Inc || n.Op == syntax.Dec {
				counts(n.X)
			}
		case *syntax.BinaryArithm:
			if n.Op == syntax.Assgn || n.Op == syntax.AddAssgn || n.Op == syntax.SubAssgn {
				counts(n.X)
			}
		}
		return true
	})
}

// eachBraced visits the words that a word's braces expand to.
func (sh *interpreter) eachBraced(word *syntax.Word, visit func([]syntax.WordPart)) {
	braces := 0
	for _, part := range word.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			braces += strings.Count(lit.Value, "{")
		}
	}
	switch split := *word; {
	case braces > MaxDepth:
		sh.world.Problem(ErrTooDeep)
	case braces > 0 && syntax.SplitBraces(&split):
		sh.distribute(split.Parts, visit)
	default:
		visit(word.Parts)
	}
}

func (sh *interpreter) distribute(parts []syntax.WordPart, visit func([]syntax.WordPart)) {
	if !sh.spend(commandWork + 16*len(parts)) {
		return
	}
	for i, part := range parts {
		brace, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		choices := brace.Elems
		if brace.Sequence {
			choices = sequence(choices[0].Lit(), choices[1].Lit())
		}
		for _, choice := range choices {
			sh.distribute(slices.Concat(parts[:i], choice.Parts, parts[i+1:]), visit)
		}
		return
	}
	// Empty parts go, so that a ~ at the end of a choice is seen to end the word.
	visit(slices.DeleteFunc(parts, func(part syntax.WordPart) bool {
		lit, ok := part.(*syntax.Lit)
		return ok && lit.Value == ""
	}))
}

// sequence expands {from..to}. The ends stand for a range of numbers.
func sequence(from, to string) []*syntax.Word {
	items := []string{from, to}
	if len(from) == 1 && len(to) == 1 {
		items = nil
		for c := min(from[0], to[0]); c <= max(from[0], to[0]); c++ {
			items = append(items, string(c))
		}
	}
	words := make([]*syntax.Word, len(items))
	for i, item := range items {
		words[i] = &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: item}}}
	}
	return words
}
