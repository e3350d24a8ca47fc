package adapter

import (
	"slices"
	"strings"

	"belay/internal/client/call"
)

// readPatch returns every path that a patch adds, changes, moves from or to, or
// deletes. It takes a header wherever a lenient program might, so also indented.
func readPatch(patch string) (paths []string, edits []call.Edit) {
	var edit call.Edit
	var before, after strings.Builder
	endHunk := func() {
		if edit.Old, edit.New = before.String(), after.String(); edit.Path != "" && (edit.Whole || edit.Old != edit.New) {
			edits = append(edits, edit)
		}
		edit.Whole = false
		before.Reset()
		after.Reset()
	}
	for line := range strings.Lines(patch) {
		header, path, isHeader := strings.Cut(strings.TrimSpace(line), ":")
		path = strings.TrimSpace(path)
		switch {
		case isHeader && header == "*** Move to":
			paths = append(paths, path)
		case isHeader && (header == "*** Add File" || header == "*** Update File" || header == "*** Delete File"):
			endHunk()
			paths, edit = append(paths, path), call.Edit{Path: path, Whole: header != "*** Update File"}
		case line[0] == '@':
			endHunk()
		case line[0] == '+':
			after.WriteString(line[1:])
		case line[0] == '-':
			before.WriteString(line[1:])
		case line[0] == ' ', line[0] == '\n':
			before.WriteString(strings.TrimPrefix(line, " "))
			after.WriteString(strings.TrimPrefix(line, " "))
		}
	}
	endHunk()
	return slices.Compact(paths), edits
}
