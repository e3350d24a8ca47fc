package profiles

import (
	"cmp"
	"path"
	"regexp"

	"belay/internal/commandlog"
	"belay/internal/guard"
	"belay/internal/guard/host"
)

// someMachine stands in where nothing is known of the agent's.
var someMachine = guard.Machine{Project: "/home/user/project", Home: "/home/user"}

var (
	homePattern = regexp.MustCompile(`^(/root|(/var)?/home/[^/]+|((/mnt)?/[a-z])?/Users/[^/]+)(?:/|$)`)
	// A linked worktree is a repository's root, though it may lie inside another.
	worktreePattern = regexp.MustCompile(`^.*/\.?worktrees/[^/]+`)
	// commonPattern matches directories that hold repositories rather than being one.
	commonPattern = regexp.MustCompile(`^/(([a-z]/)?Users|[a-z]|home|mnt|opt|srv|tmp|usr|var|var/tmp|workspaces)?$`)
)

// loggedDirs are the directories that a project's calls ran in, as the guard spells them.
type loggedDirs map[string]bool

func dirsOf(calls []commandlog.Repeated) loggedDirs {
	dirs := loggedDirs{}
	for _, call := range calls {
		dirs[spelled(call.Dir)] = true
	}
	return dirs
}

func spelled(dir string) string { return host.Clean(host.Abs(someMachine.Project, dir)) }

// machine guesses where a call ran. Agents start at the repository's root, so
// that is taken to be the topmost logged directory on the way up from the call's own.
func (dirs loggedDirs) machine(dir string) guard.Machine {
	dir = spelled(dir)
	machine := someMachine
	if found := homePattern.FindStringSubmatch(dir); found != nil {
		machine.Home = found[1]
	}
	for above := dir; above != "/"; above = path.Dir(above) {
		if dirs[above] && above != machine.Home && !commonPattern.MatchString(above) {
			machine.Project = above
		}
	}
	machine.Project = cmp.Or(worktreePattern.FindString(dir), machine.Project)
	return machine
}
