package views

import (
	"slices"

	"belay/db"
	"belay/internal/accounts"
)

// userOptions starts with nobody, so that a stray click adds no one.
func userOptions(users []db.User) []option {
	options := []option{{label: "Choose a person"}}
	for _, user := range users {
		options = append(options, option{value: user.ID.String(), label: user.Name + " (" + user.Email + ")"})
	}
	return options
}

// startingRoles lists the working roles first, so that nobody is made a manager by default.
func startingRoles(roles []db.Role) []option {
	var working, managing []option
	for _, role := range roles {
		if choice := (option{value: role.ID.String(), label: role.Name}); role.IsManager {
			managing = append(managing, choice)
		} else {
			working = append(working, choice)
		}
	}
	return slices.Concat(working, []option{{label: "No role"}}, managing)
}

func holders(team accounts.Team, role db.Role) (n int) {
	for _, member := range team.Members {
		if slices.Contains(member.Roles, role) {
			n++
		}
	}
	return n
}
