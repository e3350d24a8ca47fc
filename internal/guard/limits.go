package guard

import (
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
)

// Limits narrow what one task's calls may do. They only ever deny, and that
// under no Rule, since they are no part of the profile.
type Limits struct {
	// ReadOnly allows only reading, searching and fetching public pages.
	ReadOnly bool `json:"read_only,omitempty"`
	// Folders, counted from the project's root, are the only ones to write in.
	Folders []string `json:"folders,omitempty"`
}

// changes denies what a text describes, if the task is read-only.
func (j *judge) changes(text string) {
	if j.limits.ReadOnly {
		j.deny("", text+", but the task is read-only")
	}
}

// keepReadOnly denies every effect that is not known to change nothing.
func (j *judge) keepReadOnly(e effect.Effect) {
	switch {
	case !j.limits.ReadOnly || e.Kind == effect.Read || e.Kind == effect.Reach || e.Kind == effect.Run && e.ReadOnly:
	case e.Kind == effect.Run:
		j.changes("Runs " + e.Text + ", which may change something")
	case e.Path != "":
		j.changes(verb(e) + " " + j.show(host.Clean(e.Path)))
	default:
		j.changes("Does more than read")
	}
}

// planning are parts of the names that agent programs give to their tools for
// planning, searching, asking and sub-agents, whose own calls are judged in turn.
const planning = "agent ask investigator list message plan question read search send_input skill task todo topic wait"

// keepToPlanning keeps a read-only task from other tools, such as one that saves
// a memory or schedules a job.
func (j *judge) keepToPlanning(tool string) {
	if j.limits.ReadOnly && !slices.ContainsFunc(strings.Fields(planning), func(part string) bool { return strings.Contains(strings.ToLower(tool), part) }) {
		j.changes("Uses " + tool + ", which may change something")
	}
}

// keepPublic keeps a read-only task from services on this machine and its
// network, where a mere request may change something.
func (j *judge) keepPublic(name string) {
	if j.limits.ReadOnly && (!shell.Known(name) || isPrivate(name)) {
		j.changes("Connects to " + name + ", which is not known to be a public address")
	}
}

// confine denies a change to a local file outside the task's folders.
func (j *judge) confine(e effect.Effect) {
	if len(j.limits.Folders) == 0 || e.Kind == effect.Read {
		return
	}
	known := e.Target
	if !shell.Known(known) {
		known = shell.KnownStart(known) + "file"
	}
	holds := func(folder string) bool { return host.Within(known, j.view.Resolve(host.Abs(j.view.Project, folder))) }
	if !j.view.IsTemporary(known) && !slices.ContainsFunc(j.limits.Folders, holds) {
		j.deny("", j.describe(e, ", but the task may write only in "+strings.Join(j.limits.Folders, ", ")))
	}
}
