package views

import (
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

// listGroups are the headings in the editor, by the field of the list that each stands above.
var listGroups = map[string]string{
	"forbidden": "Commands", "protected_paths": "Files and branches", "allowed_domains": "Network and MCP tools",
}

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
