// Package worktree gives each task a git worktree and a branch of its own, and
// sees to it that what is done there is committed, pushed and never thrown away.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"belay/internal/client/files"
	"belay/internal/client/process"
	"belay/internal/client/repo"
)

// Repository is a person's repository, and the folder that its worktrees go in.
type Repository struct {
	repo.Repo
	Folder string
}

// DefaultFolder is where a repository's worktrees go, below a home directory.
func DefaultFolder(home string, checkout repo.Repo) string {
	return filepath.Join(home, "belay-worktrees", fmt.Sprintf("%s-%.6s", filepath.Base(checkout.Main), files.Name(checkout.ID)))
}

// Tasks returns the keys of those that have a worktree.
func (r Repository) Tasks() (keys []string) {
	for _, dir := range files.List(r.Folder) {
		if r.owns(dir) {
			keys = append(keys, filepath.Base(dir))
		}
	}
	return keys
}

func (r Repository) owns(dir string) bool {
	return files.Exists(filepath.Join(dir, ".git")) && repo.Find(dir).ID == r.ID
}

// git runs git in dir. Only the repository's own hooks folder counts: a hooks
// path inside the worktree would run, unguarded, whatever the agent put there.
func (r Repository) git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := process.Command(ctx, dir, "git", append([]string{"-c", "core.hooksPath=" + filepath.Join(r.GitDir, "hooks")}, args...)...)
	var complaint strings.Builder
	cmd.Env, cmd.Stderr = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1"), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(complaint.String()), err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// holds reports whether a git command succeeds.
func (r Repository) holds(ctx context.Context, dir string, args ...string) bool {
	_, err := r.git(ctx, dir, args...)
	return err == nil
}

// first returns the first of the references that exists, or "".
func (r Repository) first(ctx context.Context, references ...string) string {
	for _, reference := range references {
		if r.holds(ctx, r.Main, "show-ref", "--verify", "--quiet", reference) {
			return reference
		}
	}
	return ""
}

// remote returns origin, or else the first remote, or "" if there is none.
func (r Repository) remote(ctx context.Context) (string, error) {
	names, err := r.git(ctx, r.Main, "remote")
	if strings.Contains("\n"+names+"\n", "\norigin\n") {
		return "origin", nil
	}
	name, _, _ := strings.Cut(names, "\n")
	return name, err
}

// Base is where new work starts.
type Base struct {
	remote, reference string
}

// ErrNoBase means that neither the repository nor its remote has a commit to start a task from.
var ErrNoBase = errors.New("the repository has no branch to start a task from; make a first commit, on main or on the branch that is checked out")

// IsUnborn reports whether the main checkout has no commit yet. Its remote may.
func (r Repository) IsUnborn(ctx context.Context) bool {
	return !r.holds(ctx, r.Main, "rev-parse", "--quiet", "--verify", "HEAD")
}

// Fetch brings the remote's branches up to date, and returns its default one.
func (r Repository) Fetch(ctx context.Context) (base Base, err error) {
	if base.remote, err = r.remote(ctx); err != nil {
		return base, err
	}
	if base.remote != "" {
		// Spelled out, since a shallow or single-branch clone would not fetch the tasks' branches.
		if _, err := r.git(ctx, r.Main, "fetch", "--quiet", "--prune", base.remote, "+refs/heads/*:"+base.tracking("*")); err != nil {
			return base, err
		}
		r.holds(ctx, r.Main, "remote", "set-head", base.remote, "--auto") // an empty remote has none
	}
	checkedOut, _ := r.git(ctx, r.Main, "symbolic-ref", "--quiet", "HEAD") // or none is
	base.reference = r.first(ctx, base.tracking("HEAD"), base.tracking("main"), base.tracking("master"), "refs/heads/main", "refs/heads/master", checkedOut)
	if base.reference == "" {
		return base, ErrNoBase
	}
	return base, nil
}

func (b Base) tracking(branch string) string { return "refs/remotes/" + b.remote + "/" + branch }
