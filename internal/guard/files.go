package guard

import (
	"cmp"
	"path"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/place"
	"belay/internal/guard/programs"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// removes reports whether an effect leaves nothing at its path.
func removes(e effect.Effect) bool {
	return e.Kind == effect.Delete || e.Kind == effect.Shred || e.Kind == effect.Move
}

// destroys reports whether an effect leaves no copy of what was at its path.
func destroys(e effect.Effect) bool {
	return e.Kind == effect.Delete || e.Kind == effect.Shred || e.Kind == effect.Move && e.To == "/dev/null"
}

func (j *judge) isOutside(name string) bool {
	return !host.Within(name, j.view.Project) && !j.view.IsTemporary(name)
}

// isTemporaryRoot is true for /tmp itself, which is not temporary though all in it is.
func (j *judge) isTemporaryRoot(name string) bool {
	return !j.view.IsTemporary(name) && j.view.IsTemporary(name+"/file")
}

// file applies the rules to an effect on a path, or on the paths of a pattern.
func (j *judge) file(e effect.Effect) {
	e.Target = cmp.Or(e.Target, host.Clean(e.Path))
	if e.Kind == effect.Move && e.To != "/dev/null" {
		j.file(effect.Effect{Kind: effect.Write, Path: e.To, Recursive: true, Site: e.Site, Scripted: e.Scripted})
	}
	if e.Site.Kind != effect.Local {
		j.remoteFile(e)
		return
	}
	if j.stops(e) {
		return
	}
	if !j.isPattern(e.Target) || e.Kind == effect.Read && !j.isOutside(e.Target) {
		j.localFile(e)
		return
	}
	e.Swept = true
	var matches []string
	if !strings.Contains(e.Target, "**") && shell.Known(e.Target) {
		matches = j.view.Glob(e.Target)
	}
	// Outside the project, the pattern says more to a person than its matches do.
	if len(matches) == 0 || !host.Within(e.Target, j.view.Project) {
		j.localFile(e)
	}
	pattern := e.Target
	for _, match := range matches {
		e.Path, e.Target = match, programs.Locate(j.view, match, e.Kind)
		if !j.stops(e) && (!j.isOutside(pattern) || !j.isOutside(e.Target) || j.isProtected(e)) {
			j.localFile(e)
		}
	}
}

func (j *judge) isPattern(name string) bool { return host.IsGlob(name) && !j.view.OnDisk(name) }

// wholeOf returns the directory of which a pattern picks everything, or else name.
func wholeOf(name string) string {
	if dir, pattern := host.SplitGlob(name); pattern != "" &&
		(strings.Trim(pattern, "*/.") == "" || wordlist.Has(".[!.]* .[^.]* .??* [a-z]* [A-Za-z]* [a-zA-Z]*", pattern)) {
		return path.Clean(dir)
	}
	return name
}

func (j *judge) localFile(e effect.Effect) {
	if e.Kind == effect.Read {
		if wordlist.Matches("/proc/*/environ", e.Target) {
			j.beyondProject("Prints a process's whole environment, with any secrets in it")
		}
		return
	}
	j.confine(e)
	if destroys(e) && host.Within(j.view.Project, wholeOf(e.Target)) && e.Recursive && !j.isPattern(e.Target) {
		j.ask(Risky, "Deletes the whole project, with its history")
		j.doom(e)
		return
	}
	protected := j.protects(e)
	switch {
	case !shell.Known(e.Target):
		j.unresolved(e)
	case j.isOutside(e.Target):
		j.outsideFile(e)
	case j.view.IsTemporary(e.Target) && destroys(e) && !j.view.IsTemporary(wholeOf(e.Target)):
		j.ask(Risky, j.describe(e, ", with the temporary files of every other program"))
	default:
		if destroys(e) || e.Kind == effect.Discard {
			j.doom(e)
		} else if e.Kind == effect.Move {
			j.move(e)
		}
		if !protected && e.Kind != effect.Discard {
			j.withinProject(j.describe(e, ""))
		}
	}
}

func (j *judge) outsideFile(e effect.Effect) {
	text := j.describe(e, ", outside the project")
	switch {
	case e.Kind == effect.Discard, e.Kind == effect.Shred, destroys(e) && (e.Recursive || e.Swept):
		j.ask(Risky, text)
	case e.Kind == effect.Write && j.isTemporaryRoot(e.Target):
		j.withinProject(j.describe(e, ""))
	default:
		j.beyondProject(text)
	}
}

// unresolved judges a path of which only the start, or nothing, is known.
func (j *judge) unresolved(e effect.Effect) {
	start := shell.KnownStart(e.Target)
	inProject := host.Within(start, j.view.Project)
	harmless := start != "" && j.view.IsTemporary(start+"file") && path.Base(e.Target) != "*" ||
		inProject && place.OutputOf(j.relative(path.Dir(start+"file"))) >= place.UnlessTracked ||
		place.OutputOf(path.Base(e.Target)) == place.Always
	text := j.describe(e, ", a path that cannot be known before the command runs")
	switch {
	case harmless || e.Scripted && (!e.Recursive || !destroys(e)):
		j.withinProject(text)
	case destroys(e) || e.Kind == effect.Discard || e.Kind == effect.Reown && e.Recursive:
		j.ask(Risky, text)
	case inProject || e.Appends:
		j.withinProject(text)
	default:
		j.beyondProject(text)
	}
}

// remoteFile judges a file on another machine or in a container, where the
// guard can go only by names.
func (j *judge) remoteFile(e effect.Effect) {
	whole := wholeOf(e.Target)
	if e.Site.Kind == effect.Throwaway && whole != "/" && !place.IsDisk(whole) || j.stops(e) || e.Kind == effect.Read {
		return
	}
	scratch := wordlist.Matches("/tmp/* /var/tmp/* /var/lib/apt/lists/*", e.Target) ||
		shell.Known(e.Target) && place.OutputOf(whole) >= place.UnlessTracked
	switch {
	case scratch:
	case destroys(e) && (e.Recursive || host.IsGlob(e.Target) || !shell.Known(e.Target)), e.Kind == effect.Discard, e.Kind == effect.Shred:
		j.ask(Risky, j.describe(e, ""))
	case e.Site.Kind == effect.Server:
		j.beyondProject(j.describe(e, ""))
	}
}
