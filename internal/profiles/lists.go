package profiles

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"belay/internal/guard"
	"belay/internal/input"
)

// List is one of a profile's lists, which people type one entry a line.
type List struct {
	// Field is its name in forms and in JSON.
	Field string
	Label string

	in func(*guard.Profile) *[]string
	// separators are the characters that show a line to hold several entries.
	separators string
	// tidy turns the ways that people write an entry into the guard's.
	tidy func(string) string
}

// Lists are all of them, in the order that pages show them.
var Lists = []List{
	{"forbidden", "Forbidden commands", func(p *guard.Profile) *[]string { return &p.Forbidden }, "", strings.TrimSpace},
	{"need_approval", "Commands that need approval", func(p *guard.Profile) *[]string { return &p.NeedApproval }, "", strings.TrimSpace},
	{"allowed", "Allowed commands", func(p *guard.Profile) *[]string { return &p.Allowed }, "", strings.TrimSpace},
	{"protected_paths", "Protected paths", func(p *guard.Profile) *[]string { return &p.ProtectedPaths }, ",", tidyPath},
	{"protected_branches", "Protected branches", func(p *guard.Profile) *[]string { return &p.ProtectedBranches }, ", ", tidyBranch},
	{"allowed_domains", "Allowed domains", func(p *guard.Profile) *[]string { return &p.AllowedDomains }, ", ", tidyDomain},
	{"blocked_domains", "Blocked domains", func(p *guard.Profile) *[]string { return &p.BlockedDomains }, ", ", tidyDomain},
	{"allowed_mcp_tools", "Allowed MCP tools", func(p *guard.Profile) *[]string { return &p.AllowedMCPTools }, ", ", tidyTool},
}

// Of returns the list's entries in a profile.
func (l List) Of(profile guard.Profile) []string { return *l.in(&profile) }

// alternatives are the part of a glob in which a comma belongs.
var alternatives = regexp.MustCompile(`\{.*\}`)

var wordThenSpace = regexp.MustCompile(`[^\\]\w +$`)

// read returns the distinct entries of a typed list.
func (l List) read(form *input.Form, text string) (entries []string) {
	seen := map[string]bool{}
	for line := range strings.SplitSeq(strings.Map(plain, strings.ToValidUTF8(text, "\uFFFD")), "\n") {
		typed := line
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		entry := l.tidy(line)
		// Without its space, "^ls " would allow lsof too.
		if l.Field == "allowed" && wordThenSpace.MatchString(typed) {
			entry += `\b`
		}
		if strings.ContainsAny(alternatives.ReplaceAllString(entry, ""), l.separators) {
			form.Refuse(l.Field, "%s: “%.80s” looks like several entries. Put each on a line of its own.", l.Label, line)
		}
		if !seen[entry] {
			seen[entry], entries = true, append(entries, entry)
		}
	}
	return entries
}

// plain drops or replaces the invisible characters that come along with pasted
// text, any of which would keep a rule from ever matching.
func plain(r rune) rune {
	switch {
	case strings.ContainsRune("\r\n\u0085\u2028\u2029", r):
		return '\n'
	case unicode.IsSpace(r):
		return ' '
	case unicode.In(r, unicode.Cc, unicode.Cf):
		return -1
	}
	return r
}

// A backslash is Windows's separator, unless it escapes a bracket or a brace.
var pathSeparators = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, `\{`, `\{`, `\}`, `\}`, `\`, "/")

func tidyPath(glob string) string { return pathSeparators.Replace(glob) }

var branchPrefix = regexp.MustCompile(`^(refs/heads/ *)+`)

func tidyBranch(glob string) string { return branchPrefix.ReplaceAllString(glob, "") }

// tidyDomain takes the host out of an address. What has none is left for Validate to refuse.
func tidyDomain(typed string) string {
	address := typed
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	// Several addresses, or a range such as 10.0.0.0/8, would shrink to the first.
	_, rangeErr := netip.ParsePrefix(typed)
	if err != nil || rangeErr == nil || strings.Contains(typed, " ") || strings.Contains(typed, ",http") {
		return typed
	}
	if name := strings.TrimRight(strings.TrimLeft(parsed.Hostname(), "*."), "."); name != "" {
		return strings.ToLower(name)
	}
	return typed
}

// tidyTool also reads Claude Code's spelling, mcp__server__tool.
func tidyTool(glob string) string {
	if name, ok := strings.CutPrefix(glob, "mcp__"); ok && !strings.Contains(name, "/") {
		return strings.Replace(name, "__", "/", 1)
	}
	return glob
}
