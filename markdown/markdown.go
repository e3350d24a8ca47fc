// Package markdown renders what people and agents write as HTML that is safe
// to put in a page.
package markdown

import (
	"bytes"
	"html"
	"regexp"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// HTML renders GitHub-flavoured Markdown, with single line ends kept as breaks.
// The result is balanced, runs nothing and loads nothing: an image on the web
// becomes a link, and any other its alt text. A source that is too intricate to
// render quickly is shown as plain text.
func HTML(source string) string { return kept.of(source, renderOrEscape) }

var kept = newCache()

func renderOrEscape(source string) string {
	rendered, err := render([]byte(source))
	if err != nil {
		return "<pre>" + html.EscapeString(source) + "</pre>"
	}
	return rendered
}

func render(source []byte) (string, error) {
	out := cappedWriter{limit: maxGrowth*len(source) + 1024}
	document := converter().Parser().Parse(text.NewReader(source))
	if linkBytes(document) > out.limit {
		return "", errTooLarge
	}
	var raw bytes.Buffer
	if err := converter().Renderer().Render(&raw, source, document); err != nil {
		return "", err
	}
	err := tidy(&out, policy().SanitizeReader(showTags(&raw)))
	return out.text.String(), err
}

var converter = sync.OnceValue(func() goldmark.Markdown {
	const first = 0 // goldmark tries its parts in order of priority
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	return goldmark.New(
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList),
		goldmark.WithParserOptions(
			parser.WithBlockParsers(util.Prioritized(depthLimit{parser.NewParagraphParser()}, first)),
			parser.WithInlineParsers(util.Prioritized(inlineLimit{}, first)),
			parser.WithParagraphTransformers(util.Prioritized(tableLimit{extension.NewTableParagraphTransformer()}, 200)),
			parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), first)),
		),
		goldmark.WithRendererOptions(
			renderer.WithNodeRenderers(util.Prioritized(tables, first)),
			goldmarkhtml.WithHardWraps(),
			goldmarkhtml.WithUnsafe(), // raw HTML meets the policy next
		),
	)
})

// policy names all that may pass. It has no id, class, style or data attribute,
// as each would let a text reach into the page round it. Images and inputs pass
// only as far as tidy.
var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements(
		"p", "br", "hr", "div", "blockquote", "pre", "code", "h1", "h2", "h3", "h4", "h5", "h6",
		"em", "strong", "b", "i", "del", "s", "ins", "sub", "sup", "kbd", "samp", "mark",
		"ul", "ol", "li", "table", "thead", "tbody", "tfoot", "tr", "th", "td", "details", "summary",
	)
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowRelativeURLs(true)
	p.AllowAttrs("href", "title").OnElements("a")
	p.AllowAttrs("src", "alt").OnElements("img")
	p.AllowAttrs("type", "checked").OnElements("input")
	p.AllowAttrs("open").OnElements("details")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("align").Matching(regexp.MustCompile(`^(left|center|right)$`)).OnElements("th", "td")
	return p
})
