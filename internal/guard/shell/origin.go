package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxLive bounds the substitutions in a here-document that are told from its
// text. From the last of them on, all of it counts as live.
const maxLive = 32

// Span is the byte range [Start, End) of the call's own script.
type Span struct{ Start, End int }

// origin places the lines of a script in the call's own script, which it is, or
// in which it stands as a quoted word or a here-document. Quoting changes the
// text of a line, but not where it ends.
type origin struct {
	text   string
	starts []int // of the lines in text
	inCall []int // of the same lines in the call's script
}

// placements is what the shells of one call have placed in its script.
type placements struct {
	origins map[string]*origin // by their text
	live    []Span
}

func ownOrigin(text string) *origin {
	starts := lineStarts(text)
	return &origin{text, starts, starts}
}

func lineStarts(text string) []int {
	starts, offset := []int{0}, 0
	for line := range strings.Lines(text) {
		offset += len(line)
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, offset)
		}
	}
	return starts
}

// line returns the number of the line that holds a position.
func (o *origin) line(at syntax.Pos) int {
	next, _ := slices.BinarySearch(o.starts, int(at.Offset())+1)
	return next - 1
}

// keepsLines reports whether expanding a word runs nothing and drops no line end.
func (o *origin) keepsLines(word *syntax.Word) bool {
	for _, part := range word.Parts {
		if quoted, ok := part.(*syntax.SglQuoted); ok && !quoted.Dollar {
			continue
		}
		source := o.text[min(int(part.Pos().Offset()), len(o.text)):min(int(part.End().Offset()), len(o.text))]
		if strings.Contains(source, "\\\n") {
			return false
		}
	}
	keeps := !substitutes(word)
	syntax.Walk(word, func(node syntax.Node) bool {
		if p, ok := node.(*syntax.ParamExp); ok && o.line(p.Pos()) != o.line(p.End()) {
			keeps = false
		}
		return keeps
	})
	return keeps
}

// place notes the lines that a text came from, in case it is run as a script
// that has here-documents of its own.
func (sh *interpreter) place(text string, first, last int) {
	if !strings.Contains(text, "<<") {
		return
	}
	if starts := lineStarts(text); len(starts) == last-first+1 {
		sh.placed.origins[text] = &origin{text, starts, sh.origin.inCall[first : last+1]}
	}
}

func (sh *interpreter) placeWords(words []*syntax.Word) {
	if sh.origin == nil {
		return
	}
	for _, word := range words {
		if first, last := sh.origin.line(word.Pos()), sh.origin.line(word.End()); last > first && sh.origin.keepsLines(word) {
			sh.place(sh.text(word), first, last)
		}
	}
}

// placeHeredoc returns where a here-document's body stands in the call's script,
// and notes the lines of it that run a command.
func (sh *interpreter) placeHeredoc(r *syntax.Redirect, text string) Span {
	o := sh.origin
	if o == nil || !r.ClosePos.IsValid() {
		return Span{}
	}
	first, closing := o.line(r.Hdoc.Pos()), o.line(r.ClosePos)
	if isQuoted(r) || o.keepsLines(r.Hdoc) {
		sh.place(text, first, closing)
	}
	count := 0
	eachSubstitution(r.Hdoc, func(part syntax.WordPart) {
		count++
		end := min(o.line(part.End())+1, closing)
		if count == maxLive {
			end = closing
		}
		if count <= maxLive {
			sh.placed.live = append(sh.placed.live, Span{o.inCall[o.line(part.Pos())], o.inCall[end]})
		}
	})
	return Span{o.inCall[first], o.inCall[closing]}
}
