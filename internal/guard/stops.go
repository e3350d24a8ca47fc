package guard

import (
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/place"
)

// stops applies the stop patterns, and reports whether one fits.
func (j *judge) stops(e effect.Effect) bool {
	remark := j.stopRemark(e, e.Target)
	if typed := host.Clean(e.Path); remark == "" && typed != e.Target && !strings.Contains(e.Path, "..") {
		remark = j.stopRemark(e, typed) // such as a ~/.bashrc that links into a project
	}
	if remark != "" {
		j.deny(StopPattern, j.describe(e, remark))
	}
	return remark != ""
}

// stopRemark says why an effect on name is stopped, or returns "".
func (j *judge) stopRemark(e effect.Effect, name string) string {
	home, whole := j.view.Home, wholeOf(name)
	ordinary := e.Site.Kind == effect.Local && !j.isOutside(name) && !host.Within(home, j.view.Project)
	sweeps := e.Kind != effect.Write && e.Kind != effect.Read && e.Kind != effect.Discard && (e.Recursive || strings.Contains(name, "**"))
	switch {
	case place.IsServerDatabase(name):
		return ", a Belay server's database, by which an agent could approve its own requests"
	case ordinary:
	case sweeps && whole == "/":
		return ", which is everything on the machine"
	case sweeps && place.IsHome(whole, home):
		return ", a whole home directory"
	case sweeps && place.IsSystemDir(whole):
		return ", a system directory"
	case place.IsCredential(name, home) && (e.Kind != effect.Read || !place.IsPublic(name)),
		e.Recursive && e.Kind == effect.Read && place.HoldsCredentials(whole, home):
		return ", where credentials are kept"
	case e.Kind == effect.Read:
	case place.IsDisk(name):
		return ", a disk"
	case place.IsStartUp(name, home):
		return ", which every new shell runs"
	case place.IsSystemFile(name) || e.Kind == effect.Reown && place.IsSystemDir(name):
		return ", which belongs to the system"
	}
	return ""
}
