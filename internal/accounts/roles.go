package accounts

import (
	"slices"
	"strings"

	"belay/db"
)

// pickRoles returns the chosen ones of the roles, and whether that is all that were chosen.
func pickRoles(roles []db.Role, chosen []db.ID) ([]db.Role, bool) {
	picked := slices.DeleteFunc(slices.Clone(roles), func(role db.Role) bool { return !slices.Contains(chosen, role.ID) })
	return picked, len(picked) == len(slices.Compact(slices.Sorted(slices.Values(chosen))))
}

// RoleNames lists roles for people: "developer, QA".
func RoleNames(roles []db.Role) string {
	names := make([]string, len(roles))
	for i, role := range roles {
		names[i] = role.Name
	}
	return strings.Join(names, ", ")
}

func describeRoles(roles []db.Role) string {
	switch len(roles) {
	case 0:
		return "no role"
	case 1:
		return "the role " + roles[0].Name
	}
	return "the roles " + RoleNames(roles)
}
