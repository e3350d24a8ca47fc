package worktree

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"belay/internal/client/files"
)

// Commit puts all that is in the worktree on the task's branch, but for the files
// that were copied in and those that git ignores.
func (w *Worktree) Commit(ctx context.Context, message string) error {
	if !w.isOnBranch(ctx) {
		if !w.holds(ctx, "merge-base", "--is-ancestor", "refs/heads/"+w.Branch, "HEAD") {
			return fmt.Errorf("%s is no longer on its branch %s; put it back by hand", w.Dir, w.Branch)
		}
		if _, err := w.git(ctx, "checkout", "--quiet", "-B", w.Branch); err != nil {
			return err
		}
	}
	if _, err := w.git(ctx, "add", "--all"); err != nil {
		return err
	}
	if copied := slices.Collect(maps.Keys(w.preparation(ctx).Copied)); len(copied) > 0 {
		if _, err := w.git(ctx, append([]string{"reset", "--quiet", "--"}, copied...)...); err != nil {
			return err
		}
	}
	if w.holds(ctx, "diff", "--cached", "--quiet") && !w.isMerging(ctx) {
		return nil
	}
	return w.record(ctx, "commit", "--quiet", "--no-verify", "--message", message)
}

func (w *Worktree) isOnBranch(ctx context.Context) bool {
	head, _ := w.git(ctx, "symbolic-ref", "--quiet", "HEAD") // or it is on none
	return head == "refs/heads/"+w.Branch
}

// HasWork reports whether the branch has commits that the default one lacks.
func (w *Worktree) HasWork(ctx context.Context) bool {
	return !w.holds(ctx, "merge-base", "--is-ancestor", "refs/heads/"+w.Branch, w.base.reference)
}

// Push sends the branch to the remote, if there is one, and never by force: what
// others have pushed to it meanwhile is merged in.
func (w *Worktree) Push(ctx context.Context) (isPushed bool, err error) {
	if w.base.remote == "" {
		return false, nil
	}
	own, theirs := "refs/heads/"+w.Branch, w.base.tracking(w.Branch)
	push := []string{"push", "--quiet", "--set-upstream", w.base.remote, own + ":" + own}
	if _, err = w.git(ctx, push...); err == nil || !w.holds(ctx, "fetch", "--quiet", w.base.remote, "+"+own+":"+theirs) {
		return err == nil, err
	}
	if w.merge(ctx, theirs) != nil {
		w.holds(ctx, "merge", "--abort")
		return false, err
	}
	_, err = w.git(ctx, push...)
	return err == nil, err
}

// ErrUnsaved keeps a worktree from being removed.
var ErrUnsaved = errors.New("it holds work that is not committed on its branch")

// Remove deletes a task's worktree, unless a runner is in it. Its branch stays.
func (r Repository) Remove(ctx context.Context, task string) (isRemoved bool, err error) {
	w, err := r.worktree(task)
	if err != nil {
		return false, err
	}
	if isFree, err := w.lock.TryLock(); !isFree {
		return false, err
	}
	defer w.Close()
	changes, err := w.git(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--ignore-submodules=none")
	if err != nil {
		return false, err
	}
	copied := w.preparation(ctx).Copied
	isUnsaved := !w.isOnBranch(ctx)
	for change := range strings.FieldsFuncSeq(changes, func(r rune) bool { return r == 0 }) {
		isUnsaved = isUnsaved || copied[strings.TrimPrefix(change, "?? ")] == ""
	}
	for name, digest := range copied {
		path := filepath.Join(w.Dir, name)
		isUnsaved = isUnsaved || files.Exists(path) && files.Name(files.Text(path)) != digest
	}
	if isUnsaved {
		return false, ErrUnsaved
	}
	if _, err = r.git(ctx, r.Main, "worktree", "remove", "--force", w.Dir); err != nil {
		return false, err
	}
	_ = files.Remove(w.lock.Path()) // Windows keeps it
	return true, nil
}
