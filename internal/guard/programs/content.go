package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// content tells the here-documents that only fill a file from those that the
// call may run. A file counts as run once a later command reads it, or names it
// without being known to leave it unrun.
type content struct {
	byFile    map[string][]shell.Span // by the file's stem
	run       map[shell.Span]bool
	inProject []shell.Span // those that fill a file of the project
	end       int          // of the last of them all
	piped     []string     // the words of a pipeline that so far only reads
}

// stem is the name by which code could import a file. It drops a leading dot
// too, or all of .env would pass for an extension. Nothing imports a document,
// so "npm test" does not name test.md.
func stem(file string) string {
	name := strings.TrimLeft(path.Base(file), ".")
	if wordlist.Has(".md .txt .rst .csv .html .css", path.Ext(name)) {
		return name
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// fills notes that a here-document, if there is one, goes into a file.
func (w world) fills(file string, heredoc shell.Span) {
	if heredoc.End <= heredoc.Start {
		return
	}
	if host.Within(path.Clean(w.key(file)), w.view.Project) {
		w.content.inProject = append(w.content.inProject, heredoc)
	}
	w.content.end = max(w.content.end, heredoc.End)
	w.content.names(file, heredoc)
}

// names notes a name by which a here-document's text can be reached.
func (c *content) names(file string, heredoc shell.Span) {
	if stem(file) == "" || !shell.Known(path.Base(file)) {
		return
	}
	if c.byFile == nil {
		c.byFile = map[string][]shell.Span{}
	}
	c.byFile[stem(file)] = append(c.byFile[stem(file)], heredoc)
}

// copies follows a file's content to another name.
func (c *content) copies(from, to string) {
	heredocs := c.byFile[stem(from)]
	if len(heredocs) > maxNamed || !shell.Known(to) {
		c.uses(from)
		return
	}
	for _, heredoc := range heredocs {
		c.names(to, heredoc)
	}
}

// follows notes what a command, once it has been read, may run.
func (c *content) follows(command *call) {
	switch {
	case command.looks && !command.Captured:
		c.piped = nil // the pipeline only showed its text
	case command.looks && !command.inert && command.Stdin.Heredoc == shell.Span{} && wordlist.Has(showers, last(command.Readers)):
		c.piped = append(c.piped, command.Args...)
	default:
		c.mentions(c.piped)
		c.piped = nil
		// What a reading program passes on may be run by the next.
		if !command.inert && !command.onlyTidies() {
			c.mentions(command.Args)
			c.mentions([]string{command.Stdin.Text})
			c.runs(command.Stdin.Heredoc)
		}
	}
}

// onlyTidies reports whether the program formats or lints the files that it is
// given, with no option that could load one as code.
func (c *call) onlyTidies() bool {
	return !c.Captured && wordlist.Has("gofmt gofumpt goimports rustfmt clang-format prettier black isort ruff shfmt shellcheck", c.Args[0]) &&
		!slices.ContainsFunc(c.args, func(word string) bool { return wordlist.Matches("--config* --plugin*", word) })
}

func (c *content) uses(file string) {
	for _, heredoc := range c.byFile[stem(file)] {
		c.runs(heredoc)
	}
	delete(c.byFile, stem(file))
}

// mentions looks for the names of filled files in a command's words, which may
// be code that imports them.
func (c *content) mentions(words []string) {
	if len(c.byFile) == 0 {
		return
	}
	for _, word := range words {
		if strings.Contains(word, "*") && !strings.Contains(word, " ") { // could be any of them
			for name := range c.byFile {
				c.uses(name + ".")
			}
		}
		c.uses(word)
		for file := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune(" \t\n/:;,='\"()", r) }) {
			c.uses(file)
			for module := range strings.SplitSeq(file, ".") {
				c.uses(module)
			}
		}
	}
}

func (c *content) runs(heredoc shell.Span) {
	if c.run == nil {
		c.run = map[shell.Span]bool{}
	}
	c.run[heredoc] = true
}

// spans returns the here-documents that the call leaves unrun, and those that it
// may run from a file of the project.
func (c *content) spans() (unrun, run []shell.Span) {
	c.mentions(c.piped)
	isUnrun := map[shell.Span]bool{}
	for _, heredocs := range c.byFile {
		for _, heredoc := range heredocs {
			if !c.run[heredoc] {
				unrun, isUnrun[heredoc] = append(unrun, heredoc), true
			}
		}
	}
	return unrun, slices.DeleteFunc(c.inProject, func(heredoc shell.Span) bool { return isUnrun[heredoc] })
}

// without returns what some spans cover and the gaps do not, in order.
func without(spans, gaps []shell.Span) []shell.Span {
	byStart := func(a, b shell.Span) int { return cmp.Compare(a.Start, b.Start) }
	slices.SortFunc(spans, byStart)
	slices.SortFunc(gaps, byStart)
	var rest []shell.Span
	done := 0
	keep := func(start, end int) {
		if start = max(start, done); start < end {
			rest, done = append(rest, shell.Span{Start: start, End: end}), end
		}
	}
	for _, span := range spans {
		for ; len(gaps) > 0 && gaps[0].Start < span.End; gaps = gaps[1:] {
			keep(span.Start, gaps[0].Start)
			done = max(done, gaps[0].End)
		}
		keep(span.Start, span.End)
	}
	return rest
}
