package views

import (
	"context"

	"belay/db"
	"belay/internal/accounts"
)

// AccountPage is a person's own page.
type AccountPage struct {
	accounts.Account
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
