package work

import (
	"slices"
	"strings"

	"belay/db"
	"belay/internal/api"
	"belay/internal/feed"
)

const maxBlockers = 100

// setBlockers replaces the tasks that block a task.
func (op operation) setBlockers(task db.Task, keyList string) error {
	keys := strings.FieldsFunc(keyList, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
	if len(keys) > maxBlockers {
		return api.Invalidf("blocked_by", "A task can be blocked by at most %d others.", maxBlockers)
	}
	if err := op.tx.ClearBlockers(op.ctx, task.ID); err != nil {
		return err
	}
	var added []db.ID
	cleared := map[db.ID]bool{}
	for _, key := range keys {
		blocker, err := op.find(key)
		if api.HasCode(err, api.NotFound) {
			return api.Invalidf("blocked_by", "%v", err)
		} else if err != nil {
			return err
		}
		if slices.Contains(added, blocker.ID) {
			continue
		}
		if blocker.ID == task.ID {
			return api.Invalidf("blocked_by", "A task cannot block itself.")
		}
		if isCycle, err := op.waitsFor(blocker.ID, task.ID, cleared); err != nil {
			return err
		} else if isCycle {
			return api.Invalidf("blocked_by", "%s waits for %s already, so neither could ever start.", op.key(blocker), op.key(task))
		}
		added = append(added, blocker.ID)
		if err := op.tx.AddBlocker(op.ctx, task.ID, blocker.ID); err != nil {
			return err
		}
	}
	return nil
}

// waitsFor follows blockers from task to find target. It skips and adds to
// cleared, the tasks known not to lead there.
func (op operation) waitsFor(task, target db.ID, cleared map[db.ID]bool) (bool, error) {
	if task == target || cleared[task] {
		return task == target, nil
	}
	cleared[task] = true
	blockers, err := op.tx.BlockerIDs(op.ctx, task)
	if err != nil {
		return false, err
	}
	for _, blocker := range blockers {
		if found, err := op.waitsFor(blocker, target, cleared); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// noteUnblocked tells the feeds of the tasks that waited only for this finished
// one. The queue needs no telling: it looks at blockers when it hands a task out.
func (op operation) noteUnblocked(finished db.Task) error {
	waiting, err := op.tx.TasksBlockedBy(op.ctx, finished.ID)
	if err != nil {
		return err
	}
	for _, task := range waiting {
		if task.OpenBlockers != "" || IsFinished(task.Status) {
			continue
		}
		if err := op.record(task.ID, feed.Entry{Kind: feed.Unblocked, Old: op.key(finished)}); err != nil {
			return err
		}
	}
	return nil
}
