package worktree_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"belay/internal/client/files"
	"belay/internal/client/repo"
	"belay/internal/client/worktree"
)

// site is a clone of a remote whose default branch is trunk. Git knows no name here.
type site struct {
	worktree.Repository
	t *testing.T
}

func newSite(t *testing.T) site {
	home := repo.Resolve(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	s, main := site{t: t}, filepath.Join(home, "shop")
	s.git(home, "init", "-qb", "trunk", main)
	s.commit(main, "cart.txt", "one\n")
	s.git(home, "clone", "-q", "--bare", main, "origin.git")
	s.git(main, "remote", "add", "origin", filepath.Join(home, "origin.git"))
	s.Repository = worktree.Repository{Repo: repo.Find(main), Folder: filepath.Join(home, "trees")}
	return s
}

func (s site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s site) git(dir string, args ...string) string {
	s.t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (s site) commit(dir, name, text string) {
	s.must(files.Put(filepath.Join(dir, name), text))
	s.git(dir, "add", name)
	s.git(dir, "commit", "-qm", name)
}

// pushes has a person push a change to a branch, which starts from the remote's trunk.
func (s site) pushes(branch, name, text string) {
	s.git(s.Main, "fetch", "-q")
	s.git(s.Main, "checkout", "-q", "--detach", "origin/trunk")
	s.commit(s.Main, name, text)
	s.git(s.Main, "push", "-q", "origin", "HEAD:refs/heads/"+branch)
}

func (s site) open() *worktree.Worktree {
	s.t.Helper()
	base, err := s.Fetch(s.t.Context())
	s.must(err)
	w, err := s.Open(s.t.Context(), "SHOP-1", base)
	s.must(err)
	return w
}

func (s site) include(w *worktree.Worktree, branches ...string) string {
	s.t.Helper()
	notes, err := w.Include(s.t.Context(), branches...)
	s.must(err)
	return strings.Join(notes, "\n")
}

func TestBlockersThatConflictOrAreGoneAreNamed(t *testing.T) {
	s := newSite(t)
	s.pushes("squashed", "till.txt", "till\n")
	s.pushes("trunk", "till.txt", "till\n")
	s.pushes("left", "cart.txt", "left\n")
	s.pushes("right", "cart.txt", "right\n")
	w := s.open()
	if notes := s.include(w, "squashed"); notes != "" || w.HasWork(t.Context()) {
		t.Errorf("a branch that was squashed into trunk was merged again: %s", notes)
	}
	notes := s.include(w, "left", "right", "--abort")
	if !strings.Contains(notes, `"right" left conflicts`) || !strings.Contains(notes, `"--abort" was not found`) {
		t.Errorf("the notes are %q", notes)
	}
	s.must(w.Close())
	if notes := s.include(s.open(), "left", "right"); !strings.Contains(notes, "conflict markers: cart.txt") {
		t.Errorf("after an interruption the notes are %q", notes)
	}
}

func TestABlockersLatestWorkIsTakenUnlessTheRemoteDroppedIt(t *testing.T) {
	s := newSite(t)
	for _, branch := range []string{"ahead", "dropped"} {
		s.git(s.Main, "checkout", "-qb", branch, "trunk")
		s.git(s.Main, "push", "-qu", "origin", branch)
		s.commit(s.Main, branch+".txt", "not pushed")
	}
	s.git(s.Main, "push", "-q", "origin", ":dropped")
	w := s.open()
	notes := s.include(w, "ahead", "dropped")
	if got := s.git(w.Dir, "ls-files"); got != "ahead.txt\ncart.txt\n" || !strings.Contains(notes, `"dropped" was not found`) {
		t.Errorf("the worktree has %q, and the notes are %q", got, notes)
	}
}

func TestAPushKeepsWhatOthersPushedAndRunsNoHookOfTheAgents(t *testing.T) {
	s := newSite(t)
	w := s.open()
	s.pushes(w.Branch, "theirs.txt", "theirs")
	s.git(s.Main, "config", "core.hooksPath", ".hooks")
	for _, hook := range []string{"post-commit", "pre-push"} {
		s.must(files.Replace(filepath.Join(w.Dir, ".hooks", hook), []byte("#!/bin/sh\ntouch \"$HOME/ran\"\n"), 0o755))
	}
	s.git(w.Dir, "checkout", "-qb", "a-name-of-its-own")
	s.must(w.Commit(t.Context(), "work"))
	_, err := w.Push(t.Context())
	s.must(err)
	if got := s.git(s.Main, "diff", "--name-only", "origin/trunk", "origin/"+w.Branch); got != ".hooks/post-commit\n.hooks/pre-push\ntheirs.txt\n" {
		t.Errorf("the remote's branch changes %q", got)
	}
	if files.Exists(filepath.Join(os.Getenv("HOME"), "ran")) {
		t.Error("a hook in the worktree ran")
	}
}

func TestAWorktreeWithUnsavedWorkStays(t *testing.T) {
	s := newSite(t)
	s.must(files.Put(filepath.Join(s.Main, "local", "settings"), "mine"))
	w := s.open()
	setUps := 0
	for range 2 {
		s.must(w.Prepare(t.Context(), []string{"local/"}, func() error { setUps++; return nil }))
	}
	if isRemoved, err := s.Remove(t.Context(), "SHOP-1"); isRemoved || err != nil || setUps != 1 {
		t.Fatalf("in use: removed %v (%v), set up %d times", isRemoved, err, setUps)
	}
	s.must(w.Close())
	stays := func(why string) {
		t.Helper()
		if _, err := s.Remove(t.Context(), "SHOP-1"); !errors.Is(err, worktree.ErrUnsaved) {
			t.Fatalf("with %s: %v", why, err)
		}
	}
	for name, original := range map[string]string{"cart.txt": "one\n", "local/settings": "mine", "new.txt": ""} {
		path := filepath.Join(w.Dir, name)
		s.must(files.Put(path, "changed"))
		stays(name)
		if s.must(os.Remove(path)); original != "" {
			s.must(files.Put(path, original))
		}
	}
	s.git(w.Dir, "checkout", "-q", "--detach")
	stays("a detached head")
	s.git(w.Dir, "checkout", "-q", w.Branch)
	s.commit(w.Dir, "kept.txt", "kept")
	if isRemoved, err := s.Remove(t.Context(), "SHOP-1"); !isRemoved || len(s.Tasks()) > 0 {
		t.Fatalf("a clean worktree stays: %v", err)
	}

	w = s.open()
	s.must(errors.Join(w.Close(), os.RemoveAll(w.Dir)))
	if files.Text(filepath.Join(s.open().Dir, "kept.txt")) != "kept" {
		t.Error("a worktree that was deleted by hand did not come back with its branch")
	}
}
