package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"belay/internal/client/files"
)

// Worktree is one task's checkout, which this process has to itself until Close.
type Worktree struct {
	Dir, Branch string

	repository Repository
	base       Base
	lock       *flock.Flock
}

func (r Repository) worktree(task string) (*Worktree, error) {
	if !filepath.IsLocal(task) || filepath.Base(task) != task {
		return nil, fmt.Errorf("%q is not a task's key", task)
	}
	lock := flock.New(filepath.Join(r.Folder, "."+task+".lock"))
	return &Worktree{Dir: filepath.Join(r.Folder, task), Branch: "belay/" + strings.ToLower(task), repository: r, lock: lock}, os.MkdirAll(r.Folder, files.PrivateDir)
}

// Open returns a task's worktree, which it makes from base if there is none. It
// waits for another runner on this machine that is still leaving it.
func (r Repository) Open(ctx context.Context, task string, base Base) (*Worktree, error) {
	w, err := r.worktree(task)
	if err != nil {
		return nil, err
	}
	if _, err := w.lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	if w.base = base; r.owns(w.Dir) {
		err = w.Commit(ctx, task+": work that an interrupted attempt left")
	} else {
		err = w.create(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.holds(ctx, "merge", "--ff-only", base.reference) // if it has no work of its own yet
	return w, nil
}

func (w *Worktree) create(ctx context.Context) error {
	r := w.repository
	r.holds(ctx, r.Main, "worktree", "remove", w.Dir) // git's record of one that was deleted by hand
	args := []string{"worktree", "add", "--quiet", "--no-track", "-b", w.Branch, w.Dir, w.base.reference}
	if r.first(ctx, "refs/heads/"+w.Branch) != "" {
		args = []string{"worktree", "add", "--quiet", w.Dir, w.Branch}
	} else if pushed := r.first(ctx, w.base.tracking(w.Branch)); pushed != "" {
		args[len(args)-1] = pushed
	}
	_, err := r.git(ctx, r.Main, args...)
	return err
}

// Close lets other runners have the worktree.
func (w *Worktree) Close() error { return w.lock.Close() }

func (w *Worktree) git(ctx context.Context, args ...string) (string, error) {
	return w.repository.git(ctx, w.Dir, args...)
}

func (w *Worktree) holds(ctx context.Context, args ...string) bool {
	return w.repository.holds(ctx, w.Dir, args...)
}

// record runs a git command that makes a commit, under a stand-in name where git knows none.
func (w *Worktree) record(ctx context.Context, args ...string) error {
	if !w.holds(ctx, "var", "GIT_COMMITTER_IDENT") {
		args = append([]string{"-c", "user.name=belay-agent", "-c", "user.email=belay-agent@localhost"}, args...)
	}
	_, err := w.git(ctx, args...)
	return err
}

// Include merges branches that the task builds on, and returns what the agent
// must be told: which could not be found, and which conflict is left to it.
func (w *Worktree) Include(ctx context.Context, branches ...string) (notes []string, err error) {
	for _, branch := range branches {
		reference := w.latest(ctx, branch)
		switch {
		case reference == "":
			notes = append(notes, fmt.Sprintf("The branch %q was not found. It may have been merged and deleted; check that its work is here.", branch))
		case w.isMerging(ctx):
			notes = append(notes, fmt.Sprintf("The branch %q is not merged in yet, because of that conflict.", branch))
		case w.has(ctx, reference):
		default:
			if err := w.merge(ctx, reference); err != nil && !w.isMerging(ctx) {
				return notes, err
			} else if err != nil {
				notes = append(notes, fmt.Sprintf("Merging the branch %q left conflicts, which git status lists. Resolve them first.", branch))
			}
		}
	}
	// An attempt that was cut short has committed its conflicts as they were.
	marked, err := w.git(ctx, "diff", "--name-only", "-G^<<<<<<< ", w.base.reference+"...HEAD")
	if err == nil && marked != "" {
		notes = append(notes, "These files may still hold conflict markers: "+strings.ReplaceAll(marked, "\n", ", ")+".")
	}
	return notes, nil
}

// latest returns the reference that has all of a branch's work, or "". A branch
// that was pushed and is gone from the remote is taken to have been merged there.
func (w *Worktree) latest(ctx context.Context, branch string) string {
	local, pushed := w.repository.first(ctx, "refs/heads/"+branch), w.repository.first(ctx, w.base.tracking(branch))
	switch upstream, _ := w.git(ctx, "config", "branch."+branch+".merge"); {
	case pushed == "" && branch != w.Branch && upstream == local:
		return ""
	case pushed == "" || local != "" && w.holds(ctx, "merge-base", "--is-ancestor", pushed, local):
		return local
	}
	return pushed
}

// has reports whether a branch's work is here, be it as a squashed commit. The
// task's own branch must be here as it is, or it could not be pushed.
func (w *Worktree) has(ctx context.Context, reference string) bool {
	if reference == w.base.tracking(w.Branch) {
		return false
	}
	merged, err := w.git(ctx, "merge-tree", "--write-tree", "HEAD", reference)
	return err == nil && w.holds(ctx, "diff", "--quiet", "HEAD", merged)
}

func (w *Worktree) merge(ctx context.Context, reference string) error {
	return w.record(ctx, "merge", "--quiet", "--ff", "--no-edit", "--no-verify", reference)
}

func (w *Worktree) isMerging(ctx context.Context) bool {
	return w.holds(ctx, "rev-parse", "--quiet", "--verify", "MERGE_HEAD")
}
