package call

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"belay/internal/api"
	"belay/internal/client/files"
	"belay/internal/guard"
)

// maxCompared is the largest file that an edit is compared with. A larger one
// is measured from the edit alone.
const maxCompared = 8 << 20

// Edit is one change that a file tool makes to a file.
type Edit struct {
	Path string
	// New replaces the first Old, every Old if All is set, or the whole file if
	// Whole is set.
	Old, New   string
	All, Whole bool
}

// revision is a file, or the piece of it that is known, before and after a call.
type revision struct {
	path          string
	before, after string
}

// Hidden returns what people cannot see of the call on the server: a file
// tool's change as a diff, or a command with its file content. It is "" when
// they see everything.
func (j Judged) Hidden() string {
	if len(j.Content) > 0 {
		return j.Command
	}
	if j.Kind != guard.Write {
		if whole := canonical(j.Input); (j.Kind == guard.MCP || j.Kind == guard.Other) && j.arguments("") != whole {
			return whole
		}
		return ""
	}
	var text strings.Builder
	for _, r := range revise(j.Dir, j.Edits) {
		text.Write(diff.Diff(r.path, []byte(r.before), r.path, []byte(r.after)))
	}
	if text.Len() == 0 {
		return canonical(j.Input)
	}
	return text.String()
}

func measure(dir string, edits []Edit) api.Change {
	var change api.Change
	for _, edit := range edits {
		change.Bytes += int64(len(edit.New))
	}
	paths := map[string]bool{}
	for _, r := range revise(dir, edits) {
		paths[r.path] = true
		added, removed := countLines(r.before, r.after)
		change.LinesAdded += added
		change.LinesRemoved += removed
	}
	change.Files = int64(len(paths))
	return change
}

// revise applies edits in memory.
func revise(dir string, edits []Edit) []revision {
	var whole, pieces []revision
	for _, edit := range edits {
		path := edit.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		i := slices.IndexFunc(whole, func(r revision) bool { return r.path == path })
		if i < 0 {
			i = len(whole)
			content := files.Foreign(path, maxCompared)
			whole = append(whole, revision{path, content, content})
		}
		switch file := &whole[i]; {
		case edit.Whole, edit.Old == "" && file.after == "":
			file.after = edit.New
		case edit.Old == "" || !strings.Contains(file.after, edit.Old):
			pieces = append(pieces, revision{path, edit.Old, edit.New})
		case edit.All:
			file.after = strings.ReplaceAll(file.after, edit.Old, edit.New)
		default:
			file.after = strings.Replace(file.after, edit.Old, edit.New, 1)
		}
	}
	return append(whole, pieces...)
}

func countLines(before, after string) (added, removed int64) {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	// Most edits touch a few lines of a long file, and this runs in the hook.
	for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
		old, now = old[1:], now[1:]
	}
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	if len(old) == 0 || len(now) == 0 {
		return int64(len(now)), int64(len(old))
	}
	patch := diff.Diff("", []byte(strings.Join(old, "")), "", []byte(strings.Join(now, "")))
	_, hunks, _ := bytes.Cut(patch, []byte("\n@@"))
	return int64(bytes.Count(hunks, []byte("\n+"))), int64(bytes.Count(hunks, []byte("\n-")))
}
