package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"belay/internal/client/files"
)

// JSON is a document whose edits leave every other byte where it was, so that
// a committed file shows only Belay's lines in a diff. A path holds the keys of
// objects and the indexes of arrays.
type JSON struct {
	text string
	// bare is text with spaces in place of its comments.
	bare   string
	indent string
	err    error
}

// JSONFile is Belay's part in a JSON object.
func JSONFile(root, name string, add, remove func(*JSON)) File {
	return File{Root: root, Name: name, Add: editJSON(add, asItIs), Remove: editJSON(remove, asItIs)}
}

// CommentedJSONFile is a JSONFile for a program that allows comments in it.
func CommentedJSONFile(root, name string, add, remove func(*JSON)) File {
	return File{Root: root, Name: name, Add: editJSON(add, withoutComments), Remove: editJSON(remove, withoutComments)}
}

// Read returns a JSON file, or nothing if it is missing or not valid.
func Read(path string) gjson.Result { return parse(Plain(files.Text(path))) }

// ReadCommented is Read for a file that may hold comments.
func ReadCommented(path string) gjson.Result { return parse(withoutComments(Plain(files.Text(path)))) }

func parse(text string) gjson.Result {
	if !gjson.Valid(text) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

func withoutComments(text string) string { return string(pretty.Spec([]byte(text))) }

func asItIs(text string) string { return text }

func editJSON(edit func(*JSON), bare func(text string) string) Edit {
	return func(original string) (string, error) {
		doc := &JSON{text: original, indent: "  "}
		if strings.TrimSpace(original) == "" {
			doc.text = "{}\n"
		}
		doc.bare = bare(doc.text)
		var object map[string]json.RawMessage
		if err := json.Unmarshal([]byte(doc.bare), &object); err != nil || object == nil {
			return "", notAnObject(doc.text, err)
		}
		if root := doc.root(); len(root.members) > 0 {
			if lines := strings.Split(doc.bare[root.start:root.members[0].keyStart], "\n"); len(lines) > 1 {
				doc.indent = lines[len(lines)-1]
			}
		}
		start := doc.text
		switch edit(doc); {
		case doc.text == start:
			return original, doc.err
		case len(doc.root().members) == 0 && doc.bare == doc.text:
			return "", doc.err
		}
		return doc.text, doc.err
	}
}

func notAnObject(text string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		return fmt.Errorf("line %d is not valid JSON (%w); mend it and try again", line, err)
	}
	return errors.New("it is not a JSON object; mend it and try again")
}

// Marshal returns a value as JSON, leaving < > and & readable.
func Marshal[T any](value T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // only the client's own plain structs come here
	}
	return strings.TrimSpace(out.String())
}

// Get returns the value at path.
func (d *JSON) Get(path []string) gjson.Result {
	if n, depth := d.walk(path); depth == len(path) {
		return gjson.Parse(d.bare[n.start:n.end])
	}
	return gjson.Result{}
}

// Set puts value at path, making the objects on the way.
func (d *JSON) Set(path []string, value string) {
	n, depth := d.walk(path)
	if depth == len(path) {
		if !equal(d.bare[n.start:n.end], value) {
			d.splice(n.start, n.end, d.format(value, depth))
		}
		return
	}
	if d.expect(n, path[:depth], '{', "an object") {
		for _, key := range slices.Backward(path[depth+1:]) {
			value = "{" + Marshal(key) + ":" + value + "}"
		}
		d.insert(n, depth, Marshal(path[depth])+": "+d.format(value, depth+1))
	}
}

// Contains reports whether the array at path holds value.
func (d *JSON) Contains(path []string, value string) bool { return d.index(path, value) >= 0 }

// Append adds value to the array at path, unless it is there.
func (d *JSON) Append(path []string, value string) {
	switch n, depth := d.walk(path); {
	case depth < len(path):
		d.Set(path, "["+value+"]")
	case d.expect(n, path, '[', "a list") && !d.Contains(path, value):
		d.insert(n, depth, d.format(value, depth+1))
	}
}

// Without takes value out of the array at path.
func (d *JSON) Without(path []string, value string) {
	if i := d.index(path, value); i >= 0 {
		d.Delete(append(slices.Clip(path), strconv.Itoa(i)))
	}
}

// Delete removes the value at path, and each container that this leaves empty.
func (d *JSON) Delete(path []string) {
	if _, depth := d.walk(path); depth < len(path) {
		return
	}
	parentPath := path[:len(path)-1]
	parent, _ := d.walk(parentPath)
	switch i, members := parent.find(path[len(path)-1]), parent.members; {
	case i > 0:
		d.splice(members[i-1].end, members[i].end, "")
	case len(members) > 1:
		d.splice(members[0].keyStart, members[1].keyStart, "")
	case len(parentPath) > 0:
		d.Delete(parentPath)
	default:
		d.splice(parent.start, parent.end, "{}")
	}
}

func (d *JSON) index(path []string, value string) int {
	if list := d.Get(path); list.IsArray() {
		return slices.IndexFunc(list.Array(), func(item gjson.Result) bool { return equal(item.Raw, value) })
	}
	return -1
}

func (d *JSON) expect(n node, path []string, opening byte, what string) bool {
	if d.text[n.start] != opening && d.err == nil {
		d.err = fmt.Errorf("%s is not %s; mend it and try again", strings.Join(path, "."), what)
	}
	return d.err == nil
}

func (d *JSON) insert(n node, depth int, member string) {
	margin := "\n" + strings.Repeat(d.indent, depth)
	if len(n.members) == 0 {
		d.splice(n.start+1, n.end-1, margin+d.indent+member+margin)
		return
	}
	last := n.members[len(n.members)-1]
	if !strings.Contains(d.text[n.start:last.keyStart]+member, "\n") {
		d.splice(last.end, last.end, ", "+member)
		return
	}
	d.splice(last.end, last.end, ","+margin+d.indent+member)
}

func (d *JSON) splice(start, end int, text string) {
	d.text, d.bare = d.text[:start]+text+d.text[end:], d.bare[:start]+text+d.bare[end:]
}

func (d *JSON) format(value string, depth int) string {
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(value), strings.Repeat(d.indent, depth), d.indent); err != nil {
		d.err = err
	}
	return out.String()
}

func equal(a, b string) bool {
	return reflect.DeepEqual(gjson.Parse(a).Value(), gjson.Parse(b).Value())
}
