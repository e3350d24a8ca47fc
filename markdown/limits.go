package markdown

import (
	"bytes"
	"errors"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Some Markdown takes quadratic time or space. These limits are far above what
// people write; past them the marks are shown as they were typed.
const (
	// maxDepth counts quotes, lists and list items within one another.
	maxDepth = 32
	// maxInlineWork bounds the sum, over all inline marks, of their paragraph's length.
	maxInlineWork = 16 << 20
	// maxGrowth is how many bytes of HTML a byte of source may become.
	maxGrowth = 32
)

var errTooLarge = errors.New("the HTML is out of all proportion to its source")

// depthLimit starts a paragraph where one more container would open.
type depthLimit struct{ parser.BlockParser }

func (depthLimit) Trigger() []byte { return []byte(">-+*0123456789") }

func (l depthLimit) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth <= maxDepth || parent.Kind() == ast.KindList {
		return nil, parser.NoChildren
	}
	return l.BlockParser.Open(parent, reader, pc)
}

// inlineLimit takes the rest of a line as text once the work allowed is spent.
type inlineLimit struct{}

var inlineWork = parser.NewContextKey()

func (inlineLimit) Trigger() []byte { return []byte("[]!*_~<`") }

func (inlineLimit) Parse(block ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	lines := block.Lines()
	work, _ := pc.Get(inlineWork).(int)
	if work < maxInlineWork {
		pc.Set(inlineWork, work+lines.At(lines.Len()-1).Stop-lines.At(0).Start)
		return nil
	}
	line, segment := reader.PeekLine()
	length := len(bytes.TrimRight(line, "\r\n"))
	reader.Advance(length)
	return ast.NewTextSegment(segment.WithStop(segment.Start + length))
}

// tableLimit leaves as text a table that is mostly cells which nobody wrote, as
// short rows are filled to the width of the header.
type tableLimit struct{ parser.ParagraphTransformer }

func (l tableLimit) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := paragraph.Lines()
	columns, size := 0, 0
	for _, segment := range lines.Sliced(0, lines.Len()) {
		line := segment.Value(reader.Source())
		size += len(line)
		if len(bytes.Trim(line, "|-: \t\r\n")) == 0 {
			columns = max(columns, bytes.Count(line, []byte("|")))
		}
	}
	if columns*lines.Len() <= size {
		l.ParagraphTransformer.Transform(paragraph, reader, pc)
	}
}

// linkBytes measures the addresses and titles under a node. One long reference
// may be used many times.
func linkBytes(node ast.Node) int {
	size := 0
	switch link := node.(type) {
	case *ast.Link:
		size = len(link.Destination) + len(link.Title)
	case *ast.Image:
		size = len(link.Destination) + len(link.Title)
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		size += linkBytes(child)
	}
	return size
}

// cappedWriter fails past a limit. An unclosed tag is repeated, attributes and
// all, in each paragraph that follows it.
type cappedWriter struct {
	text  strings.Builder
	limit int
}

func (w *cappedWriter) Write(p []byte) (int, error) {
	if w.text.Len()+len(p) > w.limit {
		return 0, errTooLarge
	}
	return w.text.Write(p)
}
