package views

import (
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/words"
)

// PeoplePage is an organisation's members and invitations.
type PeoplePage struct {
	accounts.People
	In            access.OrgScope
	HasMailServer bool
	// Sent is set only in the reply to the form that made a link to copy.
	Sent accounts.SentInvitation
}

var rankHints = map[access.Rank]string{
	access.Member: "Sees only the projects that they are in.",
	access.Admin:  "Manages every project, and invites people.",
	access.Owner:  "An admin who can also make and remove owners.",
}

// rankOptions are the ranks that the person may give.
func (p PeoplePage) rankOptions() []option {
	var options []option
	for _, rank := range accounts.Ranks {
		if accounts.HasPowerOver(p.In, rank) {
			options = append(options, option{string(rank), words.Capital(string(rank)), rankHints[rank]})
		}
	}
	return options
}

func (p PeoplePage) roleOptions() []option {
	var options []option
	for _, row := range p.Roles {
		options = append(options, option{value: row.Role.ID.String(), label: row.Role.Name + " in " + row.Project})
	}
	return append(options, option{label: "No project yet"})
}

// likelyRole is a working role of the project that the person came from.
func (p PeoplePage) likelyRole(from *access.Scope) string {
	i := slices.IndexFunc(p.Roles, func(row db.OrgRolesRow) bool {
		return from != nil && row.Role.ProjectID == from.Project.ID && !row.Role.IsManager
	})
	if i < 0 {
		return ""
	}
	return p.Roles[i].Role.ID.String()
}

// terms says what an invitation offers: "Member, developer in Shop".
func (p PeoplePage) terms(invitation db.Invitation) string {
	for _, role := range p.roleOptions() {
		if role.value == invitation.RoleID.String() {
			return words.Capital(invitation.Rank) + ", " + role.label
		}
	}
	return words.Capital(invitation.Rank)
}
