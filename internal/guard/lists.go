package guard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"belay/internal/guard/effect"
	"belay/internal/guard/shell"
)

// maxCached bounds the compiled patterns that a process keeps.
const maxCached = 5000

// cache spares a server, which judges a whole log under one profile, from
// compiling the same patterns for each call.
var cache struct {
	sync.Mutex
	compiled map[string]*regexp.Regexp
}

// compile returns a profile's regular expression, or nil if it is broken.
func compile(pattern string) *regexp.Regexp {
	cache.Lock()
	defer cache.Unlock()
	compiled, ok := cache.compiled[pattern]
	if !ok {
		if cache.compiled == nil || len(cache.compiled) >= maxCached {
			cache.compiled = map[string]*regexp.Regexp{}
		}
		compiled, _ = regexp.Compile(pattern)
		cache.compiled[pattern] = compiled
	}
	return compiled
}

// run applies the profile's lists, and Strict, to one command.
func (j *judge) run(e effect.Effect) {
	lines := []string{shell.Show(e.Text)}
	if _, args, _ := strings.Cut(lines[0], " "); e.Path != "" {
		lines = append(lines, strings.TrimSpace(e.Path+" "+args))
	}
	j.list(j.profile.Forbidden, lines, Deny, "The profile forbids commands that match ")
	j.list(j.profile.NeedApproval, lines, Ask, "The profile asks before commands that match ")
	if j.profile.Level == Strict && !e.ReadOnly && !e.Scripted {
		j.ask(GeneralRule, sited("Runs "+lines[len(lines)-1], e.Site))
	}
}

func (j *judge) list(patterns, lines []string, verdict Verdict, reason string) {
	for _, pattern := range patterns {
		if compiled := compile(pattern); compiled == nil {
			j.add(finding{verdict, ProfileList, "The profile has a pattern that cannot be read: " + pattern})
		} else if slices.ContainsFunc(lines, compiled.MatchString) {
			j.add(finding{verdict, ProfileList, reason + pattern})
		}
	}
}

// allowListed looks for an allowed command that covers a single command.
func (j *judge) allowListed(line string) {
	for _, pattern := range j.profile.Allowed {
		if compiled := compile(pattern); compiled != nil && strings.HasPrefix(pattern, "^") {
			// An alternative, as in ^a|b, has to match from the start too.
			if at := compiled.FindStringIndex(line); at != nil && at[0] == 0 {
				j.allowedBy = pattern
				return
			}
		}
	}
}

// mayMatch matches a glob without regard to letter case. A broken one matches
// everything, for the lists that hold calls back.
func mayMatch(glob, name string) bool {
	glob = strings.ToLower(strings.TrimSpace(glob))
	return !doublestar.ValidatePattern(glob) || doublestar.MatchUnvalidated(glob, strings.ToLower(name))
}

func (j *judge) push(e effect.Effect) {
	isAny := e.Text == "*" || !shell.Known(e.Text)
	switch {
	case slices.ContainsFunc(j.profile.ProtectedBranches, func(glob string) bool { return isAny || mayMatch(glob, e.Text) }):
		j.ask(ProfileList, "Pushes to "+e.Text+", which the profile protects")
	case e.Text == "*":
		j.beyondProject("Pushes every branch, the default one too")
	case e.Default:
		j.beyondProject("Pushes to " + e.Text + ", the default branch")
	case isAny && !e.Scripted:
		j.beyondProject("Pushes to a branch that cannot be known: " + e.Text)
	default:
		j.withinProject("Pushes to " + e.Text)
	}
}

func (j *judge) mcpTool(tool string) {
	server, name, _ := strings.Cut(tool, "/")
	if !slices.ContainsFunc(j.profile.AllowedMCPTools, func(glob string) bool {
		return glob == "*/*" || doublestar.ValidatePattern(glob) && mayMatch(glob, tool)
	}) {
		j.ask(ProfileList, "Uses the tool "+name+" of the MCP server "+server+", which the guard cannot see into")
	}
}
