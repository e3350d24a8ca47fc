package guard

import (
	"maps"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/place"
	"belay/internal/guard/shell"
)

const (
	// maxScope bounds the top-level names that git is asked about one by one.
	maxScope = 32
	// maxPatterns bounds the deep patterns that are tried on every unsaved file.
	maxPatterns = 64
)

// losses gathers what a call would destroy in the project, so that git is
// asked once, and only if there is anything.
type losses struct {
	doomed []effect.Effect
	// movedFrom has the original path of each file that the call has moved, by its new one.
	movedFrom map[string]string
	vacated   map[string]bool
}

// doom notes a delete or a discard that may destroy the only copy of work.
func (j *judge) doom(e effect.Effect) {
	if from, ok := j.movedFrom[e.Target]; ok {
		e.Target = from
	}
	if e.Recursive && e.Kind != effect.Discard && len(j.movedFrom) <= maxPatterns {
		for to, from := range j.movedFrom {
			if to != e.Target && host.Within(to, wholeOf(e.Target)) && host.Within(from, j.view.Project) {
				j.doomed = append(j.doomed, effect.Effect{Kind: e.Kind, Target: from, States: host.AnyState, Recursive: true})
			}
		}
	}
	inner := j.relative(e.Target)
	switch {
	case !host.Within(e.Target, j.view.Project) && !host.Within(j.view.Project, e.Target):
	case e.Kind == effect.Discard:
		j.doomed = append(j.doomed, e)
	case strings.Contains("/"+inner, "/.git/"):
		if path.Ext(inner) != ".lock" {
			j.ask(Risky, j.describe(e, ", a part of the repository's history"))
		}
	case place.OutputOf(inner) == place.Always, !e.Swept && !j.isTree(e):
	default:
		e.States = host.AnyState
		j.doomed = append(j.doomed, e)
	}
}

// isTree reports whether a delete takes a directory, not a named file.
func (j *judge) isTree(e effect.Effect) bool {
	if j.view.Disk == nil {
		return e.Recursive && path.Ext(strings.TrimPrefix(path.Base(e.Target), ".")) == ""
	}
	return e.Recursive && j.view.IsDir(e.Target)
}

// move follows a run of moves, in which a later one may replace an earlier one's file.
func (j *judge) move(e effect.Effect) {
	if j.movedFrom == nil {
		j.movedFrom, j.vacated = map[string]string{}, map[string]bool{}
	}
	from := e.Target
	if original, ok := j.movedFrom[from]; ok {
		from = original
	}
	replaced, taken := j.movedFrom[e.To]
	switch {
	case shell.Token.In(e.To) && !j.view.IsDir(path.Dir(e.To)) || shell.Token.In(path.Base(e.To)) || e.To == e.Target:
		return
	case !shell.Known(e.To):
		if e.Swept && !e.Scripted && !shell.Known(path.Base(e.To)) {
			j.ask(Risky, "Moves files to names that cannot be known, where they may replace each other: "+j.show(e.To))
		}
		return
	case j.isPattern(from) && !host.IsGlob(e.To):
		replaced, taken = from, true
	case !taken && e.Swept && !j.vacated[e.To] && j.view.OnDisk(e.To):
		replaced, taken = e.To, true
	}
	if taken && (replaced != from || j.isPattern(from)) && host.Within(replaced, j.view.Project) {
		j.doomed = append(j.doomed, effect.Effect{Kind: effect.Move, Target: replaced, States: host.AnyState})
	}
	delete(j.movedFrom, e.Target)
	j.movedFrom[e.To], j.vacated[e.Target] = from, true
}

// countLosses asks about the files that would be lost, and returns them.
func (j *judge) countLosses() []string {
	if j.denies() {
		return nil
	}
	byRepository := map[string][]effect.Effect{}
	for _, e := range j.doomed {
		if host.Within(j.view.Project, e.Target) {
			e.Target = j.view.Project
		}
		dir := j.base(e)
		root, ok := j.view.Repository(dir)
		switch {
		case j.view.Disk == nil:
			if e.States != 0 && place.OutputOf(j.relative(e.Target)) < place.UnlessTracked {
				j.ask(Risky, j.describe(e, ", which may hold the only copy of some work"))
			}
		case !j.view.OnDisk(dir):
		case ok:
			byRepository[root] = append(byRepository[root], e)
		default:
			byRepository[""] = append(byRepository[""], e)
		}
	}
	lost := map[effect.Kind][]string{}
	for root, doomed := range byRepository {
		j.findLost(root, doomed, lost)
	}
	var all []string
	for _, kind := range slices.Sorted(maps.Keys(lost)) {
		slices.Sort(lost[kind])
		files := slices.Compact(lost[kind])
		j.ask(Risky, j.describeLoss(kind, files))
		for _, file := range files {
			all = append(all, host.Native(file))
		}
	}
	if j.view.Exhausted() {
		j.ask(Risky, "Touches more files than the guard can look at")
	}
	return all
}

// base returns an effect's path, up to its first wildcard.
func (j *judge) base(e effect.Effect) string {
	if !j.isPattern(e.Target) {
		return e.Target
	}
	dir, _ := host.SplitGlob(e.Target)
	return path.Clean(dir)
}

// unsaved lists what git could not restore. Where there is no repository or git
// fails, that is everything.
func (j *judge) unsaved(root string, doomed []effect.Effect) []host.Unsaved {
	var scope []string
	var everything []host.Unsaved
	for _, e := range doomed {
		dir := j.base(e)
		top, _, _ := strings.Cut(strings.TrimPrefix(dir[len(root):], "/"), "/")
		scope = append(scope, top)
		everything = append(everything, host.Unsaved{Path: dir, State: host.Untracked, Dir: j.view.IsDir(dir)})
	}
	if root == "" {
		return everything
	}
	slices.Sort(scope)
	if scope = slices.Compact(scope); scope[0] == "" || len(scope) > maxScope {
		scope = nil
	}
	files, err := j.view.Disk.Unsaved(root, scope)
	if err != nil {
		if slices.ContainsFunc(doomed, func(e effect.Effect) bool { return e.Kind == effect.Discard }) {
			j.ask(Risky, "Discards changes, and git could not say which")
		}
		return everything
	}
	return files
}

// findLost adds the unsaved files that some effects reach to lost. It compares
// paths in lower case, as the file system may.
func (j *judge) findLost(root string, doomed []effect.Effect, lost map[effect.Kind][]string) {
	byPath := map[string][]effect.Effect{}
	var patterns []effect.Effect
	ways := map[string]bool{} // the directories that lead to something doomed
	for _, e := range doomed {
		if j.isPattern(e.Target) && len(patterns) < maxPatterns {
			patterns = append(patterns, e)
		} else if dir := strings.ToLower(j.base(e)); !slices.ContainsFunc(byPath[dir], func(o effect.Effect) bool { return o.Kind == e.Kind && o.States == e.States }) {
			byPath[dir] = append(byPath[dir], e)
		}
		for dir := strings.ToLower(j.base(e)); !ways[dir]; dir = path.Dir(dir) {
			ways[dir] = true
		}
	}
	// takers returns the effects that reach a path.
	takers := func(name string, isDir bool) (found []effect.Effect) {
		for dir := strings.ToLower(name); dir != "/"; dir = path.Dir(dir) {
			found = append(found, byPath[dir]...)
		}
		for _, e := range patterns {
			if isDir && host.Within(name, j.base(e)) || picks(e, name) {
				found = append(found, e)
			}
		}
		return found
	}
	for _, unsaved := range j.unsaved(root, doomed) {
		visit := func(name string, isDir bool) bool {
			found := slices.DeleteFunc(takers(name, isDir), func(e effect.Effect) bool {
				j.discardsProtected(e, name, unsaved.State)
				return e.States&unsaved.State == 0
			})
			if len(found) == 0 && !ways[strings.ToLower(name)] || j.isOutput(name, isDir, unsaved.State) {
				return false
			}
			if !isDir && len(found) > 0 {
				lost[found[0].Kind] = append(lost[found[0].Kind], name)
			}
			return isDir
		}
		if visit(unsaved.Path, unsaved.Dir) {
			j.view.Walk(unsaved.Path, visit)
		}
	}
}

// discardsProtected asks when git would drop a change to a protected file.
func (j *judge) discardsProtected(e effect.Effect, name string, state host.State) {
	if e.Kind == effect.Discard && e.States&state != 0 && j.isProtectedFile(name) {
		e.Target = name
		j.ask(ProtectedPath, j.describe(e, ", a protected path"))
	}
}

// isOutput reports whether a build brings an unsaved path back, or no one needs it.
func (j *judge) isOutput(name string, isDir bool, state host.State) bool {
	switch output := place.OutputOf(j.relative(name)); {
	case state&(host.Modified|host.Staged) != 0:
		return false
	case output >= place.UnlessTracked, output == place.IfIgnored && state == host.Ignored:
		return true
	}
	return isDir && (j.view.OnDisk(name+"/CACHEDIR.TAG") || j.view.OnDisk(name+"/pyvenv.cfg") || j.view.OnDisk(name+"/CMakeCache.txt"))
}
