package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/place"
	"belay/internal/guard/wordlist"
)

// protects applies the protected paths to a change, and reports whether it touches one.
func (j *judge) protects(e effect.Effect) bool {
	if j.isProtected(e) {
		j.ask(ProtectedPath, j.describe(e, ", a protected path"))
		return true
	}
	inside := j.protectedInside(e)
	if inside == "" {
		return false
	}
	e.Target = inside
	if !j.stops(e) {
		j.ask(ProtectedPath, j.describe(e, ", a protected path"))
	}
	return true
}

// isProtected goes by the path as it was typed and as it resolves.
func (j *judge) isProtected(e effect.Effect) bool {
	protected := j.isProtectedFile
	// Unpacking into /tmp itself is everyday work, also if the client is kept somewhere below it.
	if removes(e) || e.Recursive && (e.Kind != effect.Write || !j.isTemporaryRoot(e.Target)) {
		protected = j.isProtectedTree
	}
	return e.Kind != effect.Read && (protected(e.Target) || !strings.Contains(e.Path, "..") && protected(host.Clean(e.Path)))
}

func (j *judge) isProtectedFile(name string) bool {
	switch {
	case strings.EqualFold(name, j.view.Client):
		return true
	case j.view.IsTemporary(name):
		return false
	case host.Within(name, j.view.Project):
		// The project may itself be kept below an agent's folder, as worktrees are.
		inner := j.relative(name)
		return place.IsSettings(inner) || j.isListed(inner) ||
			host.Within(j.view.Home, j.view.Project) && place.IsHomeSettings(name, j.view.Home)
	}
	return place.IsSettings(name) || place.IsHomeSettings(name, j.view.Home) ||
		wordlist.Has("belay-agent belay-agent.exe", strings.ToLower(path.Base(name)))
}

// isProtectedTree is also true for a directory that is there to hold what is protected.
func (j *judge) isProtectedTree(name string) bool {
	switch {
	case j.isProtectedFile(name), host.Within(j.view.Client, name) && name != j.view.Project:
		return true
	case j.view.IsTemporary(name):
		return false
	case host.Within(name, j.view.Project):
		inner := j.relative(name)
		return place.HoldsSettings(inner) || j.view.Disk == nil && inner != "" && j.leadsToListed(inner) ||
			host.Within(j.view.Home, j.view.Project) && place.HoldsHomeSettings(name, j.view.Home)
	}
	return place.HoldsSettings(name) || place.HoldsHomeSettings(name, j.view.Home)
}

// isListed applies the profile's own protected paths. A glob covers what lies
// below its matches, and one without a slash matches at any depth.
func (j *judge) isListed(inner string) bool {
	return inner != "" && slices.ContainsFunc(j.profile.ProtectedPaths, func(glob string) bool {
		glob = strings.TrimSuffix(strings.TrimSpace(glob), "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		return mayMatch(glob, inner) || mayMatch(glob+"/**", inner)
	})
}

// protectedInside looks for a protected file that goes with a directory or a
// deep pattern in the project. It does not look in build output.
func (j *judge) protectedInside(e effect.Effect) (found string) {
	dir, pattern := e.Target, ""
	if j.isPattern(dir) {
		dir, pattern = host.SplitGlob(dir)
		dir = path.Clean(dir)
	}
	sweepsAll := strings.Trim(pattern, "*?/") == ""
	switch {
	case !host.Within(dir, j.view.Project) || !j.view.IsDir(dir) || e.Kind == effect.Discard,
		pattern == "" && (!removes(e) || !e.Recursive),
		pattern != "" && !strings.Contains(pattern, "**"),
		sweepsAll && !removes(e),
		place.OutputOf(j.relative(e.Target)) >= place.UnlessTracked && len(j.profile.ProtectedPaths) == 0 && !j.view.OnDisk(dir+"/belay.db"):
		return ""
	}
	j.view.Walk(dir, func(name string, isDir bool) bool {
		inner := j.relative(name)
		if found == "" && (j.isProtectedTree(name) || place.IsServerDatabase(name)) &&
			(pattern == "" || picks(e, name)) {
			found = name
		}
		return found == "" && isDir && path.Base(name) != ".git" && (place.OutputOf(inner) < place.UnlessTracked || j.leadsToListed(inner))
	})
	return found
}

// leadsToListed reports whether one of the profile's protected paths names a directory on its way.
func (j *judge) leadsToListed(inner string) bool {
	return slices.ContainsFunc(j.profile.ProtectedPaths, func(glob string) bool {
		return host.Within(strings.ToLower(strings.TrimLeft(glob, "./")), strings.ToLower(strings.TrimLeft(inner, ".")))
	})
}

// picks reports whether an effect's pattern matches name or, if the effect is
// recursive, a directory above it.
func picks(e effect.Effect, name string) bool {
	dir, glob := host.SplitGlob(e.Target)
	inner, ok := strings.CutPrefix(name, dir)
	glob = strings.ToLower(strings.TrimSuffix(glob, "/"))
	inner = strings.ToLower(inner)
	return ok && (doublestar.MatchUnvalidated(glob, inner) || e.Recursive && doublestar.MatchUnvalidated(glob+"/**", inner))
}
