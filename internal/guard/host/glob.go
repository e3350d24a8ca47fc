package host

import (
	"io/fs"
	"path"
	"strings"
)

// maxVisits bounds the directory entries that are looked at for one call.
const maxVisits = 200_000

// IsGlob reports whether name has wildcards.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?[") }

// SplitGlob divides a path into the directory before its first wildcard and
// the pattern from there on.
func SplitGlob(name string) (dir, pattern string) {
	i := strings.IndexAny(name, "*?[")
	if i < 0 {
		return name, ""
	}
	slash := strings.LastIndexByte(name[:i], '/')
	return name[:slash+1], name[slash+1:]
}

// MatchName matches one name as the shell does, where only a dot matches a leading dot.
func MatchName(pattern, name string) bool {
	ok, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name) // a bad pattern matches nothing
	return pattern == name || ok && (name[0] != '.' || pattern[0] == '.')
}

// Glob lists the files on the disk that an absolute pattern matches, as the
// shell would. It takes ** for *.
func (v *View) Glob(name string) []string {
	dir, pattern := SplitGlob(name)
	if pattern == "" || len(name) > maxPath {
		if v.OnDisk(v.ResolveParent(name)) {
			return []string{name}
		}
		return nil
	}
	part, rest, deeper := strings.Cut(pattern, "/")
	var matches []string
	for _, entry := range v.entries(v.Resolve(dir)) {
		switch match := dir + entry.Name(); {
		case !MatchName(part, entry.Name()):
		case !deeper:
			matches = append(matches, match)
		case !v.IsDir(v.Resolve(match)):
		case IsGlob(match):
			matches = append(matches, match+"/"+rest)
		default:
			matches = append(matches, v.Glob(match+"/"+rest)...)
		}
	}
	return matches
}

// Walk visits what lies below a resolved directory, without following links.
// It enters a directory when visit returns true.
func (v *View) Walk(dir string, visit func(name string, isDir bool) bool) {
	for _, entry := range v.entries(dir) {
		if name := path.Join(dir, entry.Name()); visit(name, entry.IsDir()) && entry.IsDir() {
			v.Walk(name, visit)
		}
	}
}

// Exhausted reports whether Glob or Walk has had to leave files out.
func (v *View) Exhausted() bool { return v.visits > maxVisits }

func (v *View) entries(dir string) []fs.DirEntry {
	if v.Disk == nil || v.Exhausted() {
		return nil
	}
	entries, listed := v.listings[dir]
	if !listed {
		entries, _ = v.Disk.ReadDir(dir) // what the guard cannot list, the call cannot either
		v.listings[dir] = entries
	}
	v.visits += len(entries)
	return entries
}
