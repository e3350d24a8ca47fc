package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/shell"
)

// content tells the here-documents that only fill a file from those that the
// call may run. A file counts as run once a later command reads it, or names it
// without being known to leave it unrun.
type content struct {
	byFile map[string][]shell.Span // by the file's name without its extension
	run    map[shell.Span]bool
}

func stem(file string) string {
	name := path.Base(file)
	return strings.TrimSuffix(name, path.Ext(name))
}

func (c *content) fills(file string, heredoc shell.Span) {
	if heredoc.End <= heredoc.Start {
		return
	}
	if c.byFile == nil {
		c.byFile = map[string][]shell.Span{}
	}
	c.byFile[stem(file)] = append(c.byFile[stem(file)], heredoc)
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
		for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune(" \t\n./:;,='\"()", r) }) {
			c.uses(name)
		}
	}
}

func (c *content) runs(heredoc shell.Span) {
	if c.run == nil {
		c.run = map[shell.Span]bool{}
	}
	c.run[heredoc] = true
}

func (c *content) spans() []shell.Span {
	var spans []shell.Span
	for _, heredocs := range c.byFile {
		spans = append(spans, heredocs...)
	}
	spans = slices.DeleteFunc(spans, func(heredoc shell.Span) bool { return c.run[heredoc] })
	slices.SortFunc(spans, func(a, b shell.Span) int { return cmp.Compare(a.Start, b.Start) })
	return slices.Compact(spans)
}
