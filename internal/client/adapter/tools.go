package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"belay/internal/client/call"
	"belay/internal/guard"
)

// ServerName is what Belay's MCP server is called in every agent program.
const ServerName = "belay"

// Tool says what some of a program's tools do, and which of their arguments
// hold what. Each field that is a string lists alternatives, with spaces between.
type Tool struct {
	Names string
	Kind  guard.Kind
	// Target is the command, the path or the address. Only a search may lack it.
	Target string
	// Dir is the directory to run in, if that is not the session's.
	Dir string
	// Content replaces a whole file. Otherwise New replaces Old, everywhere if All
	// is true, and List may hold several such edits.
	Content, Old, New, All, List string
	// Patch is set when Target is a patch, in the format of OpenAI's models.
	Patch bool
	// Search is set when the tool reads the working directory by default.
	Search bool
	// Text is set when a search reads the files' text, not only their names.
	Text bool
}

// Tools are the tools of one program.
type Tools []Tool

// Has reports whether a tool is listed.
func (tools Tools) Has(name string) bool { return tools.index(name) >= 0 }

func (tools Tools) index(name string) int {
	return slices.IndexFunc(tools, func(t Tool) bool { return slices.Contains(strings.Fields(t.Names), name) })
}

// Translate says what a call does. A tool that is not listed is taken to run a
// shell if it has a command, so that one which is added later is guarded too.
func (tools Tools) Translate(name, dir string, input gjson.Result) (call.Call, error) {
	c := call.Call{Call: guard.Call{Kind: guard.Other, Tool: name, Dir: dir}, Input: input.Raw}
	if name == "" {
		return c, errors.New("the call names no tool")
	}
	i := tools.index(name)
	if i < 0 {
		if c.Command = input.Get("command").Str; c.Command != "" {
			c.Kind = guard.Shell
		}
		return c, nil
	}
	tool := tools[i]
	if own := argument(input, tool.Dir).Str; filepath.IsAbs(own) {
		c.Dir = own
	} else if own != "" {
		c.Dir = filepath.Join(dir, own)
	}
	target := argument(input, tool.Target)
	if target.Type != gjson.String && tool.Target != "" && !tool.Search {
		return c, fmt.Errorf("the %s call has no %s", name, strings.Fields(tool.Target)[0])
	}

	switch c.Kind = tool.Kind; c.Kind {
	case guard.Shell, guard.ForeignShell:
		c.Command = target.Str
	case guard.Fetch:
		c.URL = target.Str
	case guard.Read:
		c.SearchesText = tool.Text
		for _, path := range target.Array() { // one path, or a list
			c.Paths = append(c.Paths, cmp.Or(path.Str, c.Dir))
		}
		if len(c.Paths) == 0 {
			c.Paths = []string{c.Dir}
		}
	case guard.Write:
		c.Paths, c.Edits = tool.edits(target.Str, input)
	case guard.MCP, guard.Other:
	}
	return c, nil
}

func (t Tool) edits(target string, input gjson.Result) (paths []string, edits []call.Edit) {
	if t.Patch {
		return readPatch(target)
	}
	each := []gjson.Result{input}
	if t.List != "" {
		each = argument(input, t.List).Array()
	}
	for _, edit := range each {
		edits = append(edits, call.Edit{
			Path: target, Old: argument(edit, t.Old).Str, New: argument(edit, cmp.Or(t.New, t.Content)).Str,
			All: argument(edit, t.All).Bool(), Whole: t.New == "",
		})
	}
	return []string{target}, edits
}

// argument returns the first of the named arguments that the input has.
func argument(input gjson.Result, names string) gjson.Result {
	for name := range strings.FieldsSeq(names) {
		if value := input.Get(name); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// MCPCall is the use of an MCP server's tool.
func MCPCall(server, tool, dir string, input gjson.Result) call.Call {
	return call.Call{Call: guard.Call{Kind: guard.MCP, Tool: server + "/" + tool, Dir: dir}, Input: input.Raw}
}
