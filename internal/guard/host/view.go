package host

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// MaxFileSize bounds how much of a script the guard reads.
const MaxFileSize = 1 << 20

const (
	maxLinkHops = 40
	maxPath     = 4096
)

// View is a machine's files as one call would find them: what is on the disk,
// under what the call's earlier commands would have written. Its Machine's
// paths are resolved and in the guard's spelling.
type View struct {
	Machine
	infos    map[string]fs.FileInfo
	dirs     map[string]string // resolved, by how they were spelled
	written  map[string]string
	links    map[string]string
	made     map[string]bool
	copies   map[string]string // the original on the disk, by the copy
	listings map[string][]fs.DirEntry
	visits   int
	// ownGit and commonGit are the project's gitDirs, once they have been read.
	ownGit, commonGit string
}

// NewView starts a view for one call.
func NewView(machine Machine) *View {
	v := &View{
		Machine:  machine,
		infos:    map[string]fs.FileInfo{},
		dirs:     map[string]string{},
		written:  map[string]string{},
		links:    map[string]string{},
		copies:   map[string]string{},
		listings: map[string][]fs.DirEntry{},
		made:     map[string]bool{},
	}
	settle := func(name string) string {
		if name == "" {
			return ""
		}
		return v.Resolve(Abs("", name))
	}
	v.Project, v.Home, v.Client = settle(v.Project), settle(v.Home), settle(v.Client)
	v.Temp = nil
	for _, dir := range machine.Temp {
		if dir = settle(dir); dir != "/" && dir != v.Home {
			v.Temp = append(v.Temp, dir)
		}
	}
	v.Temp = append(v.Temp, "/tmp", "/var/tmp", "/dev/shm")
	if v.Getenv == nil {
		v.Getenv = func(string) string { return "" }
	}
	return v
}

// Resolve follows the symbolic links and ".." in an absolute path, as the
// system would. What does not exist is taken as written.
func (v *View) Resolve(name string) string {
	if len(name) > maxPath {
		return Clean(name)
	}
	dir, base := path.Split(name)
	if dir == "" || dir == "/" {
		return Clean(v.follow("/", base))
	}
	resolved, ok := v.dirs[dir]
	if !ok {
		resolved = v.Resolve(strings.TrimSuffix(dir, "/"))
		v.dirs[dir] = resolved
	}
	return Clean(v.follow(resolved, base))
}

// follow resolves a path that is counted from a resolved directory.
func (v *View) follow(resolved, name string) string {
	hops := 0
	for name != "" {
		var part string
		part, name, _ = strings.Cut(name, "/")
		next := path.Join(resolved, part)
		if target, ok := v.link(next); ok && hops < maxLinkHops {
			hops++
			resolved, name = "/", Abs(resolved, target)+"/"+name
		} else {
			resolved = next
		}
	}
	return resolved
}

// ResolveParent is Resolve for a program that acts on a link itself, as rm
// does unless the path ends in a slash.
func (v *View) ResolveParent(name string) string {
	dir, base := path.Split(name)
	if base == "" || base == "." || base == ".." {
		return v.Resolve(name)
	}
	return Clean(v.Resolve(dir) + "/" + base)
}

// Clean is path.Clean, and also drops the /private that macOS keeps /etc, /tmp
// and /var in.
func Clean(name string) string {
	name = path.Clean(name)
	if rest, ok := strings.CutPrefix(name, "/private"); ok && (Within(rest, "/etc") || Within(rest, "/tmp") || Within(rest, "/var")) {
		return rest
	}
	return name
}

func (v *View) link(name string) (string, bool) {
	if target, ok := v.links[name]; ok {
		return target, true
	}
	// The links under /dev and /proc would describe the hook, not the call.
	if info := v.stat(name); info == nil || info.Mode()&fs.ModeSymlink == 0 || Within(name, "/dev") || Within(name, "/proc") {
		return "", false
	}
	target, err := v.Disk.Readlink(name)
	return target, err == nil
}

func (v *View) stat(name string) fs.FileInfo {
	info, seen := v.infos[name]
	if seen || v.Disk == nil {
		return info
	}
	if info, err := v.Disk.Lstat(name); err == nil {
		v.infos[name] = info
		return info
	}
	v.infos[name] = nil
	return nil
}

// OnDisk reports whether a resolved path exists before the call.
func (v *View) OnDisk(name string) bool { return v.stat(name) != nil }

// IsDir reports whether a resolved path is a directory, or will be by now.
func (v *View) IsDir(name string) bool {
	info := v.stat(name)
	return v.made[name] || info != nil && info.IsDir()
}

// Content returns the first limit bytes of a file, and whether they are what
// the call itself wrote.
func (v *View) Content(name string, limit int) (text string, written, ok bool) {
	name = v.Resolve(name)
	if text, ok := v.written[name]; ok {
		return text, true, true
	}
	if name = cmp.Or(v.copies[name], name); !v.OnDisk(name) || Within(name, "/dev") || Within(name, "/proc") {
		return "", false, false
	}
	content, err := v.Disk.ReadFile(name, limit)
	return string(content), false, err == nil
}

// Written returns what the call itself would have written to a file by now.
func (v *View) Written(name string) (string, bool) {
	text, ok := v.written[v.Resolve(name)]
	return text, ok
}

// NoteFile records that the call writes a file.
func (v *View) NoteFile(name, text string) { v.written[v.Resolve(name)] = text }

// NoteCopy records that the call copies or moves a file that it did not write.
func (v *View) NoteCopy(name, from string) {
	name, from = v.Resolve(name), v.Resolve(from)
	v.copies[name] = cmp.Or(v.copies[from], from)
	delete(v.written, name)
}

// NoteLink records that the call makes a symbolic link.
func (v *View) NoteLink(name, target string) {
	v.links[v.ResolveParent(name)] = target
	v.dirs = map[string]string{}
}

// NoteDir records that the call makes a directory, with its parents.
func (v *View) NoteDir(name string) {
	if len(name) > maxPath {
		return
	}
	for name = v.Resolve(name); name != "/" && !v.IsDir(name); name = path.Dir(name) {
		v.made[name] = true
	}
}

// IsTemporary reports whether a resolved path lies below a temporary directory,
// and is no part of a project, its other checkouts or a home directory kept there.
func (v *View) IsTemporary(name string) bool {
	if Within(name, v.Project) || Within(v.Project, name) || Within(v.Home, name) {
		return false
	}
	return slices.ContainsFunc(v.Temp, func(dir string) bool {
		return name != dir && Within(name, dir) && (!Within(name, v.Home) || Within(dir, v.Home))
	}) && !v.isOtherCheckout(name)
}
