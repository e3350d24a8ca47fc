package views

import (
	"slices"

	"belay/internal/access"
	"belay/internal/guard"
	"belay/internal/profiles"
	"belay/internal/words"
)

func profilePath(orgSlug string, profile profiles.Profile) string {
	return access.OrgPath(orgSlug, "profiles", profile.Key())
}

func profileList(in access.OrgScope) link { return link{"Profiles", in.Path("profiles")} }

var levelOptions = []option{
	{string(guard.Strict), "Strict", "Reading is free. Every edit and every other command asks."},
	{string(guard.Standard), "Standard", "Work in the project is free. Whatever is risky asks you first."},
	{string(guard.Full), "Full", "Only risky commands and protected paths ask."},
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
	return guard.BuiltIn(profile.Level).Name + ", with " + words.Count(rules, "rule") + " of its own."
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
