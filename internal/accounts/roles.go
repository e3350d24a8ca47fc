package accounts

import (
	"context"
	"slices"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
)

const maxRoleName = 40

var errRoleGone = api.Invalidf("role", "That role no longer exists. Choose another.")

// AddRole names a working role.
func (s *Service) AddRole(ctx context.Context, in access.Scope, name string) error {
	return s.changeTeam(ctx, in, "name roles", func(tx *db.Tx, in access.Scope, team Team) error {
		name, err := team.freeRoleName(name, 0)
		if err != nil {
			return err
		}
		if _, err := tx.CreateRole(ctx, in.Project.ID, name, false); err != nil {
			return err
		}
		return record(ctx, tx, in, "added the role %s", name)
	})
}

// RenameRole renames a working role.
func (s *Service) RenameRole(ctx context.Context, in access.Scope, id db.ID, name string) error {
	return s.changeTeam(ctx, in, "name roles", func(tx *db.Tx, in access.Scope, team Team) error {
		role, err := team.workingRole(id)
		if err != nil {
			return err
		}
		if name, err = team.freeRoleName(name, id); err != nil || name == role.Name {
			return err
		}
		if err := tx.RenameRole(ctx, name, id); err != nil {
			return err
		}
		return record(ctx, tx, in, "renamed the role %s to %s", role.Name, name)
	})
}

// DeleteRole refuses while work waits for the role, since any agent could then take it.
func (s *Service) DeleteRole(ctx context.Context, in access.Scope, id db.ID) error {
	return s.changeTeam(ctx, in, "delete roles", func(tx *db.Tx, in access.Scope, team Team) error {
		role, err := team.workingRole(id)
		if err != nil {
			return err
		}
		if isAwaited, err := tx.RoleIsAwaited(ctx, id); err != nil {
			return err
		} else if isAwaited {
			return api.Errorf(api.Conflict, "Open tasks or questions are for the role %s. Finish them, or give them another role, first.", role.Name)
		}
		if err := tx.DeleteRole(ctx, id); err != nil {
			return err
		}
		return record(ctx, tx, in, "deleted the role %s", role.Name)
	})
}

func (t Team) workingRole(id db.ID) (db.Role, error) {
	if i := slices.IndexFunc(t.Roles, func(role db.Role) bool { return role.ID == id && !role.IsManager }); i >= 0 {
		return t.Roles[i], nil
	}
	return db.Role{}, api.Errorf(api.NotFound, "This project has no such working role.")
}

func (t Team) freeRoleName(name string, self db.ID) (string, error) {
	var form input.Form
	name = form.Line("name", name, maxRoleName)
	if slices.ContainsFunc(t.Roles, func(role db.Role) bool { return role.ID != self && strings.EqualFold(role.Name, name) }) {
		form.Refuse("name", "This project already has the role %s.", name)
	}
	return name, form.Err
}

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
