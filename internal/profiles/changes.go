package profiles

import (
	"slices"
	"strings"

	"belay/internal/guard"
)

// Setting is one of a profile's single values, in words.
type Setting struct{ Label, Value string }

// PrivateAddressWords says what each verdict for private addresses means.
var PrivateAddressWords = map[guard.Verdict]string{
	"": "Left to the general rule", guard.Allow: "Allowed", guard.Ask: "Need approval", guard.Deny: "Forbidden",
}

// Settings returns all of a profile that is not a list.
func Settings(p guard.Profile) []Setting {
	everyTool := "No"
	if p.AskEveryTool {
		everyTool = "Yes"
	}
	return []Setting{
		{"Name", p.Name},
		{"General rule", guard.BuiltIn(p.Level).Name},
		{"Ask before every tool", everyTool},
		{"Private addresses", PrivateAddressWords[p.PrivateAddresses]},
	}
}

// Change is how one field differs between two profiles: a setting went From
// one value To another, or a list had entries Added and Removed.
type Change struct {
	Label          string
	From, To       string
	Added, Removed []string
}

// IsReordering is true for a list that has the same entries as before.
func (c Change) IsReordering() bool { return c.To == "" && len(c.Added)+len(c.Removed) == 0 }

func changes(before, after guard.Profile) (all []Change) {
	settings := Settings(after)
	for i, old := range Settings(before) {
		if old != settings[i] {
			all = append(all, Change{Label: old.Label, From: old.Value, To: settings[i].Value})
		}
	}
	for _, list := range Lists {
		if old, now := list.Of(before), list.Of(after); !slices.Equal(old, now) {
			all = append(all, Change{Label: list.Label, Added: without(now, old), Removed: without(old, now)})
		}
	}
	return all
}

func without(entries, others []string) []string {
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return slices.Contains(others, entry) })
}

// inWords continues a line of the activity page with a sentence for each change.
func inWords(all []Change) string {
	var words strings.Builder
	for _, change := range all {
		var parts []string
		if change.To != "" {
			parts = append(parts, "from “"+change.From+"” to “"+change.To+"”")
		}
		if len(change.Added) > 0 {
			parts = append(parts, "added “"+strings.Join(change.Added, "”, “")+"”")
		}
		if len(change.Removed) > 0 {
			parts = append(parts, "removed “"+strings.Join(change.Removed, "”, “")+"”")
		}
		if change.IsReordering() {
			parts = append(parts, "reordered")
		}
		words.WriteString(". " + change.Label + ": " + strings.Join(parts, "; "))
	}
	return words.String()
}
