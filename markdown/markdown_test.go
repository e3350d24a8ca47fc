package markdown_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"belay/markdown"
)

const rel = ` rel="nofollow noreferrer noopener"`

var examples = []struct{ name, source, want string }{
	{"empty", "", ""},
	{"emphasis", "**a** _b_ ~~c~~ `<d>`", "<p><strong>a</strong> <em>b</em> <del>c</del> <code>&lt;d&gt;</code></p>"},
	{"line ends", "a\nb", "<p>a<br/>b</p>"},
	{"Windows line ends", "a\r\nb\r\n\r\nc", "<p>a<br/>b</p><p>c</p>"},
	{"heading", "# Plan", "<h1>Plan</h1>"},
	{"code", "```go\n<img src=x>\n```", "<pre><code>&lt;img src=x&gt;</code></pre>"},
	{"numbered list", "3. a", `<ol start="3"><li>a</li></ol>`},
	{"task list", "- [x] a\n- [ ] b",
		`<ul><li><input type="checkbox" disabled="" aria-label="Done" checked=""/> a</li>` +
			`<li><input type="checkbox" disabled="" aria-label="Not done"/> b</li></ul>`},
	{"table", "a|b\n-|-:\n`x\\|y`|2",
		`<table tabindex="0"><thead><tr><th>a</th><th align="right">b</th></tr></thead><tbody><tr><td><code>x|y</code></td><td align="right">2</td></tr></tbody></table>`},
	{"details", "<details><summary>Log</summary>\n\n*a*\n</details>", "<details><summary>Log</summary><p><em>a</em></p></details>"},
	{"not a tag", "Return List<Order> to <your-name>", "<p>Return List&lt;Order&gt; to &lt;your-name&gt;</p>"},

	{"link", "[a](https://example.com)", `<p><a href="https://example.com"` + rel + `>a</a></p>`},
	{"bare address", "https://example.com/a", `<p><a href="https://example.com/a"` + rel + `>https://example.com/a</a></p>`},
	{"link within the site", "[a](/tasks)", `<p><a href="/tasks"` + rel + `>a</a></p>`},
	{"script link", "[a](JavaScript:alert(1)) <a href='data:text/html,x'>b</a>", "<p>a b</p>"},
	{"link's own attributes", `<a href="/a" rel="opener" target="x" ping="/b" hx-post="/c">a</a>`, `<p><a href="/a"` + rel + `>a</a></p>`},

	{"image", "![chart](https://example.com/a.png)", `<p><a href="https://example.com/a.png"` + rel + `>chart</a></p>`},
	{"image without alt", "![](http://example.com/a)", `<p><a href="http://example.com/a"` + rel + `>http://example.com/a</a></p>`},
	{"raw image", `<IMG SRC="HTTPS://example.com/a" alt="<b>" onerror="x()">`, `<a href="https://example.com/a"` + rel + `>&lt;b&gt;</a>`},
	{"image in a link", "[![build](https://example.com/a)](/ci)", `<p><a href="/ci"` + rel + `>build</a></p>`},
	{"other images", "![a](/signout) ![b](//example.com/x) ![c](data:image/png;base64,AA) ![d](https:x) ![e](mailto:a@example.com)", "<p>a b c d e</p>"},
	{"other raw images", `x <img src="/a" alt="a"> <img alt="b" srcset="https://example.com/b"> <input type="image" src="/c">`, "<p>x a b </p>"},
	{"other resources", `<video poster="/a" src="/b"></video><link rel="stylesheet" href="/c"><svg><image href="/d"/></svg><embed src="/e">`, "<p></p>"},

	{"script", "<script>alert(1)</script>\n\na", "&lt;script&gt;alert(1)&lt;/script&gt;<p>a</p>"},
	{"tags in prose", "Fix the <title> and <style> *tags*", "<p>Fix the &lt;title&gt; and &lt;style&gt; <em>tags</em></p>"},
	{"page attributes", `<div id="a" class="b" style="c:d" hx-get="/e" data-hx-get="/f" hx-on:click="g()">a</div>`, "<div>a</div>"},
	{"form", `<form action="/a"><input name="b"><button>Allow once</button></form>`, "Allow once"},
	{"stray end tags", "</div></li></td></table>a", "a"},
	{"open tags", "<details><table><tr><td><b>a", `<details><table tabindex="0"><tbody><tr><td><b>a</b></td></tr></tbody></table></details>`},
	{"item outside a list", "<li>a", "<div>a</div>"},
}

func TestHTML(t *testing.T) {
	for _, example := range examples {
		t.Run(example.name, func(t *testing.T) {
			if got := strings.ReplaceAll(markdown.HTML(example.source), "\n", ""); got != example.want {
				t.Errorf("\n got %s\nwant %s", got, example.want)
			}
		})
	}
}

const largest = 64 << 10

func fill(unit string, size int) string { return strings.Repeat(unit, size/len(unit)) }

// intricate sources take seconds or gigabytes where nothing limits them.
var intricate = map[string]string{
	"quotes":        fill("> ", largest) + "end",
	"lists":         fill("- ", largest/2) + "a" + fill("\n", largest/2) + "end",
	"brackets":      fill("[", largest/2) + "end" + fill("]", largest/2),
	"open links":    fill("[a](", largest) + "end",
	"emphasis":      fill("*a_ ", largest) + "end",
	"tags":          fill("<div>", largest) + "end",
	"table":         fill("|a", largest/4) + "\n" + fill("|-", largest/4) + "\n" + fill("a\n", largest/2) + "end",
	"reference":     "[a]: /" + fill("b", largest/2) + "\n\n" + fill("[a]\n\n", largest/2) + "end",
	"reopened link": "<p><a href=/" + fill("b", largest/2) + ">" + fill("<p>a", largest/2) + "end",
}

func TestIntricateSourcesStaySmallAndLoseNoText(t *testing.T) {
	for name, source := range intricate {
		got := markdown.HTML(source)
		if len(got) > 8*largest || !strings.Contains(got, "end") {
			t.Errorf("%s: %d bytes that end in %q", name, len(got), got[max(0, len(got)-40):])
		}
	}
}

func TestLongOrdinaryTextIsRenderedToItsEnd(t *testing.T) {
	for _, source := range []string{
		fill("Some *prose* with `code` and a [link](/a).\n\n", largest),
		fill("- [ ] rename `a_b` in [c](/c)\n", largest),
		"a|b\n-|-\n" + fill("`a_b`|*c*\n", largest),
		"```\n" + fill("[a_b]*", largest) + "\n```\n",
	} {
		if got := markdown.HTML(source + "\n**end**"); !strings.HasSuffix(got, "<p><strong>end</strong></p>\n") {
			t.Errorf("%.30q… ends in %q", source, got[len(got)-40:])
		}
	}
}

// checkHarmless reads the result as a browser would, inside a page.
func checkHarmless(t rapid.TB, source string) {
	rendered := markdown.HTML(source)
	page, err := html.Parse(strings.NewReader("<!doctype html><ul><li><div>" + rendered + "</div><footer></footer></li></ul>"))
	if err != nil {
		t.Fatalf("%q gave %q: %v", source, rendered, err)
	}
	item := page.LastChild.LastChild.FirstChild.FirstChild
	if next := item.FirstChild.NextSibling; next == nil || next.Data != "footer" {
		t.Fatalf("%q gave %q, which reaches into the page", source, rendered)
	}
	elements := strings.Fields(`p br hr div blockquote pre code h1 h2 h3 h4 h5 h6 em strong b i del s ins sub sup kbd samp mark
		ul ol li table thead tbody tfoot tr th td details summary a input`)
	attributes := strings.Fields("href title rel type disabled checked aria-label open start align tabindex")
	for node := range item.FirstChild.Descendants() {
		if node.Type == html.ElementNode && !slices.Contains(elements, node.Data) {
			t.Fatalf("%q gave the element %s", source, node.Data)
		}
		for _, attr := range node.Attr {
			if !slices.Contains(attributes, attr.Key) || attr.Key == "href" && strings.HasPrefix(strings.ToLower(attr.Val), "javascript:") {
				t.Fatalf("%q gave %s=%q", source, attr.Key, attr.Val)
			}
		}
	}
}

func TestAnyMixtureIsHarmless(t *testing.T) {
	pieces := strings.Fields(`<div> </div> <li> </li> <ul> </ul> <table> <td> </table> <p> </p> <b> </b> <svg> <math> <textarea> <!-- -->
		<noscript> <template> <select> <details> <image/src=//a> <img/src=https://a/alt=b> <a/href=/a> </a> ![a]( [a]( https://a ) " < > * |`)
	piece := rapid.SampledFrom(append(pieces, "\n", "\n\n", "- ", "> ", " ", "<a href=/a>", "<img src=https://a>"))
	rapid.Check(t, func(t *rapid.T) {
		checkHarmless(t, strings.Join(rapid.SliceOfN(piece, 5, 40).Draw(t, "pieces"), ""))
	})
}

func FuzzHTML(f *testing.F) {
	for _, example := range examples {
		f.Add(example.source)
	}
	f.Fuzz(func(t *testing.T, source string) { checkHarmless(t, source) })
}

func BenchmarkComment(b *testing.B) {
	source := fill("Some *prose* with `code` and a [link](https://example.com).\n\n", 1024)
	renderAnew(b, source)
}

// renderAnew ends the source differently each time, or its HTML would be kept.
func renderAnew(b *testing.B, source string) {
	for n := 0; b.Loop(); n++ {
		markdown.HTML(source + strconv.Itoa(n))
	}
}

func BenchmarkIntricate(b *testing.B) {
	for name, source := range intricate {
		b.Run(name, func(b *testing.B) { renderAnew(b, source) })
	}
}
