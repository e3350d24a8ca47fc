package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"belay/internal/guard/wordlist"
)

// output collects what a run of commands prints.
type output struct {
	text    strings.Builder
	sources []string
	heredoc Span
}

const maxSources = 8

func (o *output) add(s Stream) {
	if o.text.Len() == 0 {
		o.heredoc = s.Heredoc
	}
	o.text.WriteString(s.Text)
	o.sources = addSources(o.sources, s.Sources)
}

func addSources(sources, more []string) []string {
	return append(slices.Clip(sources), more[:min(len(more), maxSources-len(sources))]...)
}

func (o *output) stream() Stream { return Stream{o.text.String(), o.sources, o.heredoc} }

func (sh *interpreter) stmts(stmts []*syntax.Stmt) Stream {
	var out output
	stranded := sh.stranded // a cd before these statements guards them all
	sh.stranded = nil
	defer func() { sh.stranded = stranded }()
	sh.nest(func() {
		for _, stmt := range stmts {
			out.add(sh.stmt(stmt))
			sh.allowForFailedCd()
		}
	})
	return out.stream()
}

func (sh *interpreter) stmt(stmt *syntax.Stmt) (out Stream) {
	if !sh.spend(commandWork + len(sh.stdin.Text)/16) {
		return Stream{}
	}
	read := func() { out = sh.redirected(stmt.Redirs, func() Stream { return sh.compound(stmt.Cmd) }) }
	if stmt.Background {
		sh.forked(read)
	} else {
		read()
	}
	if !sh.captured || !sh.spend(len(out.Text)/8) {
		return Stream{}
	}
	return out
}

func (sh *interpreter) forked(read func()) {
	sh.forks++
	sh.subshell(read)
	sh.forks--
}

func (sh *interpreter) compound(command syntax.Command) (out Stream) {
	switch c := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return sh.inEachVariant(func() Stream { return sh.call(c) })
	case *syntax.DeclClause:
		return sh.inEachVariant(func() Stream { return sh.declare(c) })
	case *syntax.BinaryCmd:
		if isPipe(c.Op) {
			return sh.pipeline(c)
		}
		return sh.andOr(c)
	case *syntax.Block:
		return sh.stmts(c.Stmts)
	case *syntax.Subshell:
		sh.subshell(func() { out = sh.stmts(c.Stmts) })
	case *syntax.IfClause:
		return sh.ifClause(c)
	case *syntax.CaseClause:
		return sh.caseClause(c)
	case *syntax.ForClause:
		return sh.forClause(c)
	case *syntax.WhileClause:
		return sh.whileClause(c)
	case *syntax.FuncDecl:
		sh.define(c)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return sh.stmts([]*syntax.Stmt{c.Stmt})
		}
	case *syntax.CoprocClause:
		sh.forked(func() { sh.stmts([]*syntax.Stmt{c.Stmt}) })
	default: // tests and arithmetic
		sh.calculate(c)
	}
	return out
}

func (sh *interpreter) inEachVariant(read func() Stream) Stream {
	var out output
	sh.eachVariant(func() {
		if s := read(); sh.variant == 0 || s.Text != out.text.String() {
			out.add(s)
		}
	})
	return out.stream()
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// flatten lists the links of a pipeline or an and-or list, each with the
// operator before it. The parser nests them to the left, however long they are.
func flatten(c *syntax.BinaryCmd) []syntax.BinaryCmd {
	var links []syntax.BinaryCmd
	for {
		links = append(links, syntax.BinaryCmd{Op: c.Op, Y: c.Y})
		left, ok := c.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left.Op) != isPipe(c.Op) || len(c.X.Redirs) > 0 {
			links = append(links, syntax.BinaryCmd{Y: c.X})
			slices.Reverse(links)
			return links
		}
		c = left
	}
}

// programOf returns the first word of a statement, if that is a plain one.
func programOf(stmt *syntax.Stmt) string {
	switch c := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if len(c.Args) > 0 {
			return c.Args[0].Lit()
		}
	case *syntax.TestClause, *syntax.ArithmCmd:
		return "test"
	}
	return ""
}

func (sh *interpreter) pipeline(c *syntax.BinaryCmd) Stream {
	links := flatten(c)
	programs := make([]string, len(links))
	for i, link := range links {
		programs[i] = programOf(link.Y)
	}
	stdin, captured, readers := sh.stdin, sh.captured, sh.readers
	data := stdin
	for i, link := range links {
		sh.stdin, sh.captured, sh.readers = data, captured || i < len(links)-1, programs[i+1:min(i+9, len(links))]
		sh.forked(func() { data = sh.stmt(link.Y) })
	}
	sh.stdin, sh.captured, sh.readers = stdin, captured, readers
	return data
}

// andOr reads a list joined by && and ||. What follows && is taken to run,
// unless it follows a test, which is there because it may fail.
func (sh *interpreter) andOr(c *syntax.BinaryCmd) Stream {
	var out output
	links := flatten(c)
	read := func(links []syntax.BinaryCmd) {
		for _, link := range links {
			errexit := sh.errexit
			sh.errexit = errexit && link.Y == c.Y // set -e watches only a list's last command
			if link.Op == syntax.OrStmt {
				out.add(sh.afterFailure(link.Y))
			} else {
				out.add(sh.stmt(link.Y))
			}
			sh.errexit = sh.errexit || errexit && link.Y != c.Y
		}
	}
	certain := 1 + slices.IndexFunc(links, func(link syntax.BinaryCmd) bool {
		return wordlist.Has("[ test false grep command which type", programOf(link.Y))
	})
	if certain == 0 {
		certain = len(links)
	}
	read(links[:certain])
	if certain < len(links) {
		sh.maybe(func() { read(links[certain:]) })
	}
	return out.stream()
}

// afterFailure reads the right side of ||, which is where a failed cd leads.
func (sh *interpreter) afterFailure(stmt *syntax.Stmt) (out Stream) {
	stranded := sh.stranded
	read := func() {
		sh.stranded = stranded
		sh.allowForFailedCd()
		out = sh.stmt(stmt)
	}
	if leaves(stmt) {
		sh.subshell(read)
		sh.stranded = nil
	} else {
		sh.maybe(read)
	}
	return out
}

// leaves reports whether a statement ends by leaving the code around it.
func leaves(stmt *syntax.Stmt) bool {
	if block, ok := stmt.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		stmt = block.Stmts[len(block.Stmts)-1]
	}
	return wordlist.Has("exit return continue break die", programOf(stmt))
}

func (sh *interpreter) ifClause(c *syntax.IfClause) Stream {
	var out output
	var branches []func()
	for complete := false; !complete; c = c.Else {
		if c == nil {
			branches = append(branches, func() {})
			break
		}
		sh.stmts(c.Cond)
		then := c.Then
		branches = append(branches, func() { out.add(sh.stmts(then)) })
		complete = len(c.Cond) == 0
	}
	sh.either(branches...)
	return out.stream()
}

// caseClause reads every branch that the word may select.
func (sh *interpreter) caseClause(c *syntax.CaseClause) Stream {
	var out output
	var branches []func()
	var words []string
	sh.eachVariant(func() { words = append(words, sh.text(c.Word)) })
	word, fallsThrough := words[0], false
	certain := len(words) == 1 && Known(word) && !Token.In(word)
	for _, item := range c.Items {
		matches, mayMatch := false, !certain || fallsThrough
		for _, pattern := range item.Patterns {
			text := sh.text(pattern)
			plain := Known(text) && !strings.ContainsAny(text, "?[(") && (text == "*" || pattern.Lit() == text || !strings.Contains(text, "*"))
			matches = matches || text == "*" || certain && plain && wordlist.Fits(text, word)
			mayMatch = mayMatch || matches || !plain
		}
		if mayMatch {
			branches = append(branches, func() { out.add(sh.stmts(item.Stmts)) })
		}
		fallsThrough = mayMatch && item.Op != syntax.Break
		if matches && !fallsThrough {
			sh.either(branches...)
			return out.stream()
		}
	}
	sh.either(append(branches, func() {})...)
	return out.stream()
}
