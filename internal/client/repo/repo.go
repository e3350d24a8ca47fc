// Package repo finds the repository around a directory, without running git.
package repo

import (
	"iter"
	"os"
	"path/filepath"
	"strings"

	"belay/internal/client/files"
	"belay/internal/guard"
)

// Repo is a checkout of a git repository, or a plain folder.
type Repo struct {
	// Root is the top of this checkout, which may be a linked worktree.
	Root string
	// Main is the top of the main checkout, or Root when there is none.
	Main string
	// GitDir is the directory that all worktrees share; "" for a plain folder.
	GitDir string
	// ID is the same for all worktrees of a repository.
	ID string
}

// Find returns the nearest repository from dir upwards, or else dir itself.
func Find(dir string) Repo {
	dir = Resolve(dir)
	if root, found := guard.RepositoryRoot(dir); found {
		dir = root
	}
	return at(dir)
}

// Around yields dir and each directory above it, as a Repo that starts there.
func Around(dir string) iter.Seq[Repo] {
	return func(yield func(Repo) bool) {
		for dir := Resolve(dir); yield(at(dir)) && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
		}
	}
}

// Resolve follows the symbolic links in a path, if it exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

func at(root string) Repo {
	repo := Repo{Root: root, Main: root, ID: root}
	dotGit := filepath.Join(root, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return repo
	}
	if info.IsDir() {
		repo.GitDir = dotGit
		return repo
	}
	pointer, isPointer := strings.CutPrefix(files.Text(dotGit), "gitdir:")
	if !isPointer {
		return repo
	}
	repo.GitDir = follow(root, pointer)
	common := files.Text(filepath.Join(repo.GitDir, "commondir"))
	if common == "" { // a submodule, which is a repository of its own
		return repo
	}
	repo.GitDir = follow(repo.GitDir, common)
	repo.ID = repo.GitDir
	if filepath.Base(repo.GitDir) == ".git" {
		repo.Main = filepath.Dir(repo.GitDir)
		repo.ID = repo.Main
	}
	return repo
}

// follow resolves a path that git wrote into a file in dir.
func follow(dir, pointer string) string {
	pointer = strings.TrimSpace(pointer)
	if !filepath.IsAbs(pointer) {
		pointer = filepath.Join(dir, pointer)
	}
	return Resolve(pointer)
}
