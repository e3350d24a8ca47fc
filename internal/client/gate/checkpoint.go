package gate

import (
	"fmt"
	"path/filepath"

	"belay/internal/api"
	"belay/internal/client/call"
	"belay/internal/client/checkpoint"
	"belay/internal/client/repo"
	"belay/internal/guard"
	"belay/internal/redact"
)

// begin is the last step before a call that is logged as allowed runs. Its error
// refuses the call, and the log is told so.
func (g Gate) begin(e entry, judged call.Judged) error {
	err := e.saveCheckpoint(judged)
	if err == nil {
		err = e.awaitEnding()
	}
	if err != nil {
		_ = g.append(e.connection, api.Event{Of: e.id, Task: e.task, Outcome: api.Failed, Reason: Sentence(err)}) // the refusal stands either way
	}
	return err
}

// saveCheckpoint copies the files that a call will edit or destroy.
func (e entry) saveCheckpoint(judged call.Judged) error {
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
	return nil
}
