package gate

import (
	"fmt"
	"path/filepath"

	"belay/internal/client/call"
	"belay/internal/client/checkpoint"
	"belay/internal/client/repo"
	"belay/internal/guard"
	"belay/internal/redact"
)

// begin is the last step before a call runs: it copies the files that the call
// will edit or destroy, and notes that its ending is due.
func (e entry) begin(judged call.Judged) error {
	what, paths := judged.Tool, judged.Loses
	if judged.Kind == guard.Write {
		for _, path := range judged.Paths {
			if !filepath.IsAbs(path) {
				path = filepath.Join(judged.Dir, path)
			}
			paths = append(paths, repo.Resolve(path)) // the tool writes through a link
		}
	} else if len(paths) > 0 {
		what = redact.Command(judged.Command)
	}
	if len(paths) > 0 {
		point := checkpoint.Checkpoint{Repository: e.connection.Repo.ID, Root: judged.Root, Task: e.task, What: what}
		if err := checkpoint.In(e.connection.Home).Save(e.id, point, paths); err != nil {
			return fmt.Errorf("no checkpoint could be saved first: %w", err)
		}
	}
	return e.awaitEnding()
}
