package host

import (
	"path"
	"strings"
)

// Nearest returns the closest directory, from a resolved dir upwards, that holds name.
func (v *View) Nearest(dir, name string) (string, bool) {
	for ; path.IsAbs(dir) && len(dir) <= maxPath; dir = path.Dir(dir) {
		file := path.Join(dir, name)
		if _, written := v.written[file]; written || v.OnDisk(file) {
			return dir, true
		}
		if dir == "/" {
			break
		}
	}
	return "", false
}

// Repository returns the root of the repository that a resolved dir lies in.
// Without a disk, the project is the only one.
func (v *View) Repository(dir string) (string, bool) {
	if v.Disk == nil {
		return v.Project, Within(dir, v.Project)
	}
	return v.Nearest(dir, ".git")
}

// Branches returns the branch that is checked out at a repository's root and
// the default branch of a remote. Either is "" when the files do not say.
func (v *View) Branches(root, remote string) (current, standard string) {
	own, common := v.gitDirs(root)
	refs := "refs/remotes/" + remote + "/"
	return v.pointer(own+"/HEAD", "ref: refs/heads/"), v.pointer(common+"/"+refs+"HEAD", "ref: "+refs)
}

// gitDirs returns a checkout's own git directory, and the one that it shares
// with the repository's other checkouts. They differ only for a linked worktree.
func (v *View) gitDirs(root string) (own, common string) {
	own = root + "/.git"
	if linked := v.pointer(own, "gitdir: "); linked != "" {
		own = Abs(root, linked)
	}
	if shared := v.pointer(own+"/commondir", ""); shared != "" {
		return own, v.Resolve(Abs(own, shared))
	}
	return own, own
}

// isOtherCheckout reports whether the project is a linked worktree, and name is
// in or around its main checkout, or in a worktree beside it.
func (v *View) isOtherCheckout(name string) bool {
	if v.ownGit == "" {
		v.ownGit, v.commonGit = v.gitDirs(v.Project)
	}
	if v.ownGit == v.commonGit {
		return false
	}
	if main := strings.TrimSuffix(v.commonGit, "/.git"); Within(name, main) || Within(main, name) {
		return true
	}
	folder, _ := path.Split(v.Project)
	inside, isBeside := strings.CutPrefix(name, folder)
	if !isBeside {
		return false
	}
	neighbour, _, _ := strings.Cut(inside, "/")
	_, common := v.gitDirs(folder + neighbour)
	return common == v.commonGit
}

// pointer reads one of git's one-line files.
func (v *View) pointer(file, prefix string) string {
	text, _, _ := v.Content(file, maxPath)
	if target, ok := strings.CutPrefix(text, prefix); ok {
		return strings.TrimSpace(target)
	}
	return ""
}
