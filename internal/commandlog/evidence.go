package commandlog

import (
	"context"
	"path"
	"slices"
	"strings"

	"belay/db"
	"belay/internal/access"
)

// maxTouched bounds the distinct writes that Evidence names the files of.
const maxTouched = 1000

// Evidence is what the log says of the work on a task.
type Evidence struct {
	db.TaskCommandCountsRow
	// Files are those that file tools wrote, in order.
	Files []string
	// HasMoreFiles is true when there were too many to name.
	HasMoreFiles bool
	Window       Window
}

// Evidence sums up the log of the task with that key.
func (s *Service) Evidence(ctx context.Context, in access.Scope, key string) (evidence Evidence, err error) {
	if evidence.Window, err = s.window(ctx, in); err != nil {
		return evidence, err
	}
	from := evidence.Window.From.UnixMilli()
	if evidence.TaskCommandCountsRow, err = s.Store.TaskCommandCounts(ctx, in.Project.ID, key, from); err != nil {
		return evidence, err
	}
	writes, err := s.Store.TaskWrites(ctx, db.TaskWritesParams{ProjectID: in.Project.ID, Task: key, Since: from, Most: maxTouched + 1})
	if evidence.HasMoreFiles = len(writes) > maxTouched; evidence.HasMoreFiles {
		writes = writes[:maxTouched]
	}
	evidence.Files = touchedFiles(writes)
	return evidence, err
}

// touchedFiles names each file once, below the outermost directory that the agent worked in.
func touchedFiles(writes []db.TaskWritesRow) []string {
	var files, dirs []string
	for _, write := range writes {
		dir := path.Clean(slashed(write.Dir))
		dirs = append(dirs, dir+"/")
		for file := range strings.SplitSeq(slashed(write.Command), "\n") {
			if isOnDrive := strings.Index(file, ":/") == 1; path.IsAbs(file) || isOnDrive {
				files = append(files, path.Clean(file))
			} else if file != "" {
				files = append(files, path.Join(dir, file))
			}
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	for i, file := range files {
		if outermost := slices.IndexFunc(dirs, func(dir string) bool { return strings.HasPrefix(file, dir) }); outermost >= 0 {
			files[i] = file[len(dirs[outermost]):]
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// slashed lets the paths of an agent on Windows be read like the others.
func slashed(text string) string { return strings.ReplaceAll(text, `\`, "/") }
