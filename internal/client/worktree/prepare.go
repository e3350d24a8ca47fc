package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"belay/internal/client/files"
)

// preparation is what was done to a worktree before an agent worked in it. It is
// kept with git's own record of the worktree, and goes when that does.
type preparation struct {
	// Copied has a digest of each file that was copied in, by its name.
	Copied  map[string]string `json:"copied"`
	IsSetUp bool              `json:"is_set_up"`

	path string
}

func (w *Worktree) preparation(ctx context.Context) preparation {
	dir, err := w.git(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return preparation{Copied: map[string]string{}} // whatever asks git next meets the same fault
	}
	path := filepath.Join(dir, "belay.json")
	p, err := files.Load[preparation](path)
	if p.path = path; err != nil {
		p.Copied = map[string]string{}
	}
	return p
}

// Prepare copies in the main checkout's files that match the patterns and are
// missing here, and then calls setUp, unless that has succeeded before.
func (w *Worktree) Prepare(ctx context.Context, patterns []string, setUp func() error) error {
	p := w.preparation(ctx)
	names, err := w.repository.Matching(patterns)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := w.copyIn(name, p); err != nil {
			return err
		}
	}
	if p.IsSetUp {
		return nil
	}
	if err := setUp(); err != nil {
		return err
	}
	p.IsSetUp = true
	return files.Save(p.path, p)
}

// copyIn notes the file first, so that no crash can leave it to be committed.
func (w *Worktree) copyIn(name string, p preparation) error {
	source := filepath.Join(w.repository.Main, name)
	if files.Exists(filepath.Join(w.Dir, name)) {
		return nil
	}
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	p.Copied[name] = files.Name(string(content))
	if err := files.Save(p.path, p); err != nil {
		return err
	}
	return files.Replace(filepath.Join(w.Dir, name), content, info.Mode().Perm())
}

// Matching returns the main checkout's files that patterns name. Each must name some.
func (r Repository) Matching(patterns []string) (names []string, err error) {
	for _, pattern := range patterns {
		glob := filepath.ToSlash(filepath.Clean(pattern))
		if info, err := os.Stat(filepath.Join(r.Main, glob)); err == nil && info.IsDir() {
			glob += "/**"
		}
		matches, _ := doublestar.Glob(os.DirFS(r.Main), glob, doublestar.WithFilesOnly()) // a broken one matches nothing
		if len(matches) == 0 {
			return nil, fmt.Errorf("%q names no file to copy; give a path from the top of %s", pattern, r.Main)
		}
		names = append(names, matches...)
	}
	return names, nil
}
