package markdown

import (
	"bufio"
	"bytes"
	"io"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// showTags turns into text the tags with which the sanitiser would drop words:
// what only looks like a tag, as in List<Order>, and those that swallow all that
// follows, as in "add a <script> tag".
func showTags(raw io.Reader) io.Reader {
	var out bytes.Buffer
	tokens := html.NewTokenizer(raw)
	for tokens.Next() != html.ErrorToken {
		tokens.NextIsNotRawText()
		token := string(tokens.Raw())
		name, hasAttributes := tokens.TagName()
		switch atom.Lookup(name) {
		case 0:
			if name != nil && !hasAttributes {
				token = html.EscapeString(token)
			}
		case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Iframe, atom.Frame, atom.Frameset, atom.Object,
			atom.Noscript, atom.Noembed, atom.Noframes, atom.Plaintext, atom.Xmp:
			token = html.EscapeString(token)
		}
		out.WriteString(token)
	}
	return &out
}

// tidy reads sanitised HTML as a browser would and writes it back, so that no
// open or stray tag reaches the page round it. On the way it disarms images,
// links and inputs.
func tidy(out io.Writer, sanitised io.Reader) error {
	root := element(atom.Div)
	nodes, err := html.ParseFragment(sanitised, root)
	if err != nil {
		return err
	}
	for _, node := range nodes {
		root.AppendChild(node)
	}
	disarm(root, false)
	buffered := bufio.NewWriter(out)
	for node := range root.ChildNodes() {
		if err := html.Render(buffered, node); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

func disarm(parent *html.Node, inLink bool) {
	for node := parent.FirstChild; node != nil; node = node.NextSibling {
		switch node.DataAtom {
		case atom.Img:
			replaceImage(node, inLink)
		case atom.Input:
			replaceInput(node)
		case atom.Table:
			// A wide one scrolls, which takes the focus to do by keyboard.
			node.Attr = append(node.Attr, html.Attribute{Key: "tabindex", Val: "0"})
		case atom.Li:
			// Outside a list of its own, an item would close one of the page's.
			if parent.DataAtom != atom.Ul && parent.DataAtom != atom.Ol {
				become(node, element(atom.Div))
			}
		}
		if node.DataAtom == atom.A {
			node.Attr = append(node.Attr, html.Attribute{Key: "rel", Val: "nofollow noreferrer noopener"})
		}
		disarm(node, inLink || node.DataAtom == atom.A)
	}
}

// replaceImage leaves a link to an image on the web, or else the alt text. An
// image that is itself the face of a link becomes that link's text.
func replaceImage(image *html.Node, inLink bool) {
	source, _ := attribute(image, "src")
	label, _ := attribute(image, "alt")
	address, err := url.Parse(source)
	onWeb := err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
	if onWeb && strings.TrimSpace(label) == "" {
		label = source
	}
	if !onWeb || inLink {
		become(image, textNode(label))
		return
	}
	become(image, element(atom.A, html.Attribute{Key: "href", Val: source}))
	image.AppendChild(textNode(label))
}

// replaceInput keeps the checkbox of a task list, which nobody can change.
func replaceInput(input *html.Node) {
	if kind, _ := attribute(input, "type"); kind != "checkbox" {
		become(input, textNode(""))
		return
	}
	state := []html.Attribute{{Key: "aria-label", Val: "Not done"}}
	if _, checked := attribute(input, "checked"); checked {
		state = []html.Attribute{{Key: "aria-label", Val: "Done"}, {Key: "checked"}}
	}
	input.Attr = append([]html.Attribute{{Key: "type", Val: "checkbox"}, {Key: "disabled"}}, state...)
}

func attribute(node *html.Node, key string) (string, bool) {
	for _, attr := range node.Attr {
		if attr.Key == key {
			return attr.Val, true
		}
	}
	return "", false
}

func element(name atom.Atom, attrs ...html.Attribute) *html.Node {
	return &html.Node{Type: html.ElementNode, DataAtom: name, Data: name.String(), Attr: attrs}
}

func textNode(content string) *html.Node { return &html.Node{Type: html.TextNode, Data: content} }

// become changes what a node is, and leaves its place and children as they are.
func become(node, model *html.Node) {
	node.Type, node.DataAtom, node.Data, node.Attr = model.Type, model.DataAtom, model.Data, model.Attr
}
