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
	own := root + "/.git"
	if linked := v.pointer(own, "gitdir: "); linked != "" {
		own = Abs(root, linked)
	}
	common := own
	if shared := v.pointer(own+"/commondir", ""); shared != "" {
		common = Abs(own, shared)
	}
	refs := "refs/remotes/" + remote + "/"
	return v.pointer(own+"/HEAD", "ref: refs/heads/"), v.pointer(common+"/"+refs+"HEAD", "ref: "+refs)
}

// pointer reads one of git's one-line files.
func (v *View) pointer(file, prefix string) string {
	text, _, _ := v.Content(file, maxPath)
	if target, ok := strings.CutPrefix(text, prefix); ok {
		return strings.TrimSpace(target)
	}
	return ""
}
