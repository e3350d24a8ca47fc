package views

import (
	"cmp"
	"context"
	"strings"

	"belay/db"
	"belay/internal/accounts"
)

// AccountPage is a person's own page.
type AccountPage struct {
	accounts.Account
	// Session is the one that reads the page.
	Session db.ID
	// NewToken is set only in the reply to the form that made it.
	NewToken string
}

// projectLabels names the person's projects, with the organisation where they have several.
func projectLabels(ctx context.Context) []option {
	page := pageOf(ctx)
	options := make([]option, len(page.Projects))
	for i, in := range page.Projects {
		options[i] = option{value: in.Project.ID.String(), label: in.Project.Name}
		if len(page.Orgs) > 1 {
			options[i].label += " (" + in.OrgName + ")"
		}
	}
	return options
}

func labelOf(options []option, id db.ID) string {
	for _, o := range options {
		if o.value == id.String() {
			return o.label
		}
	}
	return ""
}

// Browsers and systems also name those that they descend from, so the order matters.
var (
	browserSigns = []option{
		{value: "Edg", label: "Edge"}, {value: "OPR/", label: "Opera"}, {value: "Firefox/", label: "Firefox"}, {value: "FxiOS/", label: "Firefox"},
		{value: "Chrome/", label: "Chrome"}, {value: "CriOS/", label: "Chrome"}, {value: "Safari/", label: "Safari"},
	}
	systemSigns = []option{
		{value: "iPhone", label: " on iPhone"}, {value: "iPad", label: " on iPad"}, {value: "Android", label: " on Android"},
		{value: "CrOS", label: " on ChromeOS"}, {value: "Windows", label: " on Windows"}, {value: "Mac OS", label: " on macOS"}, {value: "Linux", label: " on Linux"},
	}
)

// browserName helps a person recognise a session: "Firefox on Linux".
func browserName(userAgent string) string {
	first := func(signs []option) string {
		for _, sign := range signs {
			if strings.Contains(userAgent, sign.value) {
				return sign.label
			}
		}
		return ""
	}
	return cmp.Or(first(browserSigns), "Unknown browser") + first(systemSigns)
}
