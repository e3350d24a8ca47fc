// Package config edits files that belong to people and other programs. It
// changes only its own part of each, and can take that part out again.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"belay/internal/client/files"
)

const byteOrderMark = "\uFEFF"

// Edit rewrites a file's text, in which lines end with "\n". A missing file is
// empty, and an emptied file is removed.
type Edit func(text string) (string, error)

// File is Belay's part in one file.
type File struct {
	// Name is slash-separated, and counted from Root.
	Root, Name string
	// Private marks a file that belongs to this machine and must not be committed.
	Private bool
	// Personal marks a file of a person's own settings, outside any repository. All
	// that they connect share it.
	Personal    bool
	Add, Remove Edit
}

// Path returns where the file is.
func (f File) Path() string { return filepath.Join(f.Root, filepath.FromSlash(f.Name)) }

// Present reports whether the file holds Belay's part.
func (f File) Present() bool {
	change, err := f.Plan(f.Remove)
	return err == nil && change.After != change.Before
}

// Change is an edit that has been worked out but not written.
type Change struct {
	File          File
	Before, After string
	target        string
	mode          fs.FileMode
}

// Plan works out an edit of the file, keeping its line ends and its mode.
func (f File) Plan(edit Edit) (Change, error) {
	change := Change{File: f, mode: 0o644}
	if f.Personal {
		change.mode = files.Private
	}
	var err error
	if change.target, err = f.resolve(); err != nil {
		return change, err
	}
	if info, err := os.Stat(change.target); err == nil {
		change.mode = info.Mode().Perm()
	}
	before, err := os.ReadFile(change.target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return change, err
	}
	change.Before = string(before)
	if change.After, err = edit(Plain(change.Before)); err != nil {
		return change, fmt.Errorf("%s: %w", f.Path(), err)
	}
	if usesCRLF(change.Before) {
		change.After = strings.ReplaceAll(change.After, "\n", "\r\n")
	}
	if change.After != "" && strings.HasPrefix(change.Before, byteOrderMark) {
		change.After = byteOrderMark + change.After
	}
	return change, nil
}

// resolve follows symbolic links, as from CLAUDE.md to AGENTS.md, but not out
// of the root: a repository that someone else made could aim them anywhere.
func (f File) resolve() (string, error) {
	if info, err := os.Lstat(f.Path()); f.Personal && err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return filepath.EvalSymlinks(f.Path()) // as into a repository of dotfiles
	} else if f.Personal {
		return f.Path(), nil
	}
	existing, rest := f.Path(), ""
	for existing != f.Root {
		if _, err := os.Lstat(existing); err == nil {
			break
		}
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	resolved, err := filepath.EvalSymlinks(existing)
	if inside, _ := filepath.Rel(f.Root, resolved); err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("%s is a link that is broken or leads out of %s; put a real file or folder in its place", existing, f.Root)
	}
	return filepath.Join(resolved, rest), nil
}

// Apply writes the change.
func (c Change) Apply() error {
	dir := filepath.Dir(c.target)
	switch {
	case c.After == c.Before:
		return nil
	case c.After == "" && c.target == c.File.Path():
		err := files.Remove(c.target)
		if dir != c.File.Root {
			_ = os.Remove(dir) // succeeds only if nothing else is in it
		}
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil { // a folder of the project, like any other
		return err
	}
	return files.Replace(c.target, []byte(c.After), c.mode)
}

// Plain returns a file's text as an Edit sees it.
func Plain(text string) string {
	if usesCRLF(text) {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return strings.TrimPrefix(text, byteOrderMark)
}

func usesCRLF(text string) bool {
	count := strings.Count(text, "\r\n")
	return count > 0 && count == strings.Count(text, "\n")
}
