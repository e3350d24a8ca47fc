package views

import (
	"slices"
	"strings"

	"github.com/a-h/templ"

	"belay/internal/access"
	"belay/internal/guard"
	"belay/internal/profiles"
)

// StepField is the button that says what the profile editor's form is sent for.
// Without it, the form asks to save, which may first need a review.
const StepField = "step"

// The steps.
const (
	KeepEditing = "edit"    // show the editor again, with the command tried
	Confirm     = "confirm" // save what was reviewed
)

// ProfileEditor is the state of the editor.
type ProfileEditor struct {
	In access.OrgScope
	// Saved is empty for a new profile.
	Saved profiles.Listed
	// Version is the one that the draft began with.
	Version int64
	Draft   profiles.Draft
	Trial   profiles.Trial
	// WasDeleted turns the draft of a profile that is gone into a new one.
	WasDeleted bool
}

func (e ProfileEditor) action() string {
	if e.Saved.IsCustom() {
		return profilePath(e.In.Org.Slug, e.Saved.Profile)
	}
	return e.In.Path("profiles", "new")
}

func (e ProfileEditor) title() string {
	if e.Saved.IsCustom() {
		return e.Saved.Name
	}
	return "New profile"
}

func profilePath(orgSlug string, profile profiles.Profile) string {
	return access.OrgPath(orgSlug, "profiles", profile.Key())
}

func profileList(in access.OrgScope) link { return link{"Profiles", in.Path("profiles")} }

// listHelp explains the field of each list.
var listHelp = map[string]struct{ placeholder, hint string }{
	"forbidden":          {`^terraform destroy\b`, "Regular expressions, tried on every command that a call runs, also behind sudo or in a chain. Nobody can approve a match."},
	"need_approval":      {`^make deploy\b`, "Regular expressions, tried in the same way. A match waits for a person."},
	"allowed":            {`^npm (test|run lint)\b`, "Regular expressions that start with ^. Each frees a single command from the general rule, never a chain or a pipe."},
	"protected_paths":    {"deploy/**", "Globs counted from the repository's root. A write asks. Agents' own settings and git's hooks are always protected."},
	"protected_branches": {"release/*", "Globs. A push to such a branch asks."},
	"allowed_domains":    {"github.com", "If there are any, every other public host asks. A domain covers its subdomains; of a pasted address only the host is kept."},
	"blocked_domains":    {"pastebin.com", "Forbidden to fetch tools and to curl, wget and their kin."},
	"allowed_mcp_tools":  {"github/get_*", "Globs over server/tool; */* allows all. Other MCP tools ask."},
}

func listField(list profiles.TypedList) field {
	help := listHelp[list.Field]
	return field{
		name: list.Field, label: list.Label, value: list.Text, hint: help.hint, placeholder: "e.g. " + help.placeholder,
		attrs: codeField("mono entries"),
	}
}

// codeField keeps a phone from correcting what is typed.
func codeField(class string) templ.Attributes {
	return templ.Attributes{"class": class, "spellcheck": "false", "autocapitalize": "off", "autocorrect": "off", "autocomplete": "off"}
}

func privateAddressOptions() (options []option) {
	for _, verdict := range []guard.Verdict{"", guard.Allow, guard.Ask, guard.Deny} {
		options = append(options, option{value: string(verdict), label: profiles.PrivateAddressWords[verdict]})
	}
	return options
}

// levelMeaning is a profile's general rule in one line.
func levelMeaning(profile guard.Profile) string {
	if profile.AskEveryTool {
		return "Every use of a tool asks, even reading."
	}
	return levelOptions[slices.IndexFunc(levelOptions, func(o option) bool { return o.value == string(profile.Level) })].hint
}

// levelWords says what a profile's general rule leaves free, and what it asks about beyond risky commands.
func levelWords(profile guard.Profile) (free, asks string) {
	switch {
	case profile.AskEveryTool:
		return "Nothing by the general rule.", "Every use of a tool, even reading."
	case profile.Level == guard.Strict:
		return "Reading and searching.", "Every edit, and every other command."
	case profile.Level == guard.Full:
		return "Whatever is not named below.", ""
	}
	return "Work in the project: reading, editing, building, testing and committing.",
		"Using sudo, writing outside the project from the shell, sending files to another host, dumping the environment and pushing to the default branch."
}

// profileSummary is the line under a profile's name.
func profileSummary(profile profiles.Profile) string {
	if !profile.IsCustom() {
		return levelMeaning(profile.Profile)
	}
	rules := 0
	for _, list := range profiles.Lists {
		rules += len(list.Of(profile.Profile))
	}
	if profile.PrivateAddresses != "" {
		rules++
	}
	return guard.BuiltIn(profile.Level).Name + ", with " + count(rules, "rule") + " of its own."
}

// profileText is all of a profile as plain text, to copy from after a conflict.
func profileText(profile guard.Profile) string {
	var lines []string
	for _, setting := range profiles.Settings(profile) {
		lines = append(lines, setting.Label+": "+setting.Value)
	}
	for _, list := range profiles.Lists {
		if entries := list.Of(profile); len(entries) > 0 {
			lines = append(append(lines, "", list.Label+":"), entries...)
		}
	}
	return strings.Join(lines, "\n")
}

func verdictWords(verdict guard.Verdict) (tone, string) {
	switch verdict {
	case guard.Allow:
		return good, "Allowed"
	case guard.Ask:
		return warning, "Needs approval"
	}
	return danger, "Forbidden"
}

// triesAsTyped makes an element send its form whenever a field in it changes, and show the verdict.
func triesAsTyped(address string) templ.Attributes {
	return templ.Attributes{
		"hx-post": address, "hx-trigger": "input delay:120ms, refresh consume", "hx-sync": "queue last",
		"hx-target": "#verdict", "hx-select": "#verdict",
	}
}

// unseenWords names what the guard would look at on a real disk, if anything.
func unseenWords(unseen profiles.Unseen) string {
	const mostScripts = 3
	var facts []string
	if scripts := unseen.Scripts; len(scripts) > mostScripts {
		facts = append(facts, "what is in the "+count(len(scripts), "script")+" that it runs")
	} else if len(scripts) > 0 {
		facts = append(facts, "what is in "+strings.Join(scripts, ", "))
	}
	if unseen.UnsavedWork {
		facts = append(facts, "whether work would be lost that git cannot restore")
	} else if unseen.Folders {
		facts = append(facts, "which files are there")
	}
	if unseen.Branches {
		facts = append(facts, "which branch is checked out and which is the default")
	}
	return strings.Join(facts, ", and on ")
}
