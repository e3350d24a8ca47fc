package call

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"belay/internal/api"
	"belay/internal/guard"
)

// standIn is what people see of a file's content.
func standIn(content, fingerprint string) string {
	return fmt.Sprintf("%s%d bytes, fingerprint %.16s]", api.ContentMark, len(content), fingerprint)
}

// withoutContent replaces the parts of a command that are only a file's content.
func (j Judged) withoutContent(key Key) string {
	spans := j.Content
	if j.Verdict != guard.Ask { // nobody has to approve what runs
		spans = slices.Concat(j.Content, j.RunContent)
	}
	if len(spans) == 0 {
		return j.Command
	}
	var out strings.Builder
	done, fingerprint := 0, j.Fingerprint(key)
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b guard.Span) int { return a.Start - b.Start }) {
		if span.Start < done || span.End <= span.Start || span.End > len(j.Command) {
			continue
		}
		content := j.Command[span.Start:span.End]
		out.WriteString(j.Command[done:span.Start] + standIn(content, fingerprint))
		if strings.HasSuffix(content, "\n") {
			out.WriteByte('\n')
		}
		done = span.End
	}
	return out.String() + j.Command[done:]
}

// contentArguments are the names, without case or underscores, under which
// other MCP servers' tools take a file's content.
var contentArguments = []string{
	"content", "contents", "filecontent", "filecontents", "filetext", "newcontent", "oldcontent",
	"oldstring", "newstring", "oldstr", "newstr", "oldtext", "newtext", "patch", "diff",
}

// arguments returns a tool's arguments without the file content among them.
func (j Judged) arguments(fingerprint string) string {
	var strip func(name string, value any) any
	strip = func(name string, value any) any {
		switch value := value.(type) {
		case map[string]any:
			for name, inner := range value {
				value[name] = strip(name, inner)
			}
		case []any:
			for i, inner := range value {
				value[i] = strip(name, inner)
			}
		case string:
			if slices.Contains(contentArguments, strings.ToLower(strings.ReplaceAll(name, "_", ""))) {
				return standIn(value, fingerprint)
			}
		}
		return value
	}
	return respell(j.Input, func(value any) any { return strip("", value) })
}

// canonical spells JSON one way, so that a retry matches whatever the order of its keys.
func canonical(input string) string { return respell(input, func(value any) any { return value }) }

func respell(input string, change func(any) any) string {
	decoder := json.NewDecoder(strings.NewReader(input))
	decoder.UseNumber()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	var value any
	if decoder.Decode(&value) != nil || encoder.Encode(change(value)) != nil {
		return input
	}
	return strings.TrimSpace(out.String())
}
