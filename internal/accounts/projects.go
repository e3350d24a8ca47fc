package accounts

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/feed"
	"belay/internal/guard"
	"belay/internal/input"
)

const maxPrefix = 6

var levels = []guard.Level{guard.Strict, guard.Standard, guard.Full}

// AddProject makes a project under one of the built-in profiles.
func (s *Service) AddProject(ctx context.Context, in access.OrgScope, name string, level guard.Level) (project access.Scope, err error) {
	err = s.administer(ctx, in, "add projects", func(tx *db.Tx, in access.OrgScope) error {
		var form input.Form
		if level = input.Choice(&form, "level", level, guard.Standard, levels); form.Err != nil {
			return form.Err
		}
		if name, err = freeProjectName(ctx, tx, db.Project{OrgID: in.Org.ID}, name); err != nil {
			return err
		}
		if project, err = createProject(ctx, tx, in.Actor, in.Org.ID, name, level); err != nil {
			return err
		}
		return s.tellProject(ctx, tx, project.Project.ID)
	})
	return project, err
}

// RenameProject leaves the project's address and its task keys as they are.
func (s *Service) RenameProject(ctx context.Context, in access.Scope, name string) error {
	return s.changeTeam(ctx, in, "rename it", func(tx *db.Tx, in access.Scope, _ Team) error {
		name, err := freeProjectName(ctx, tx, in.Project, name)
		if err != nil || name == in.Project.Name {
			return err
		}
		if err := tx.RenameProject(ctx, name, in.Project.ID); err != nil {
			return err
		}
		return record(ctx, tx, in, "renamed the project from %s to %s", in.Project.Name, name)
	})
}

func freeProjectName(ctx context.Context, tx *db.Tx, project db.Project, name string) (string, error) {
	others, err := tx.OrgProjects(ctx, project.OrgID)
	if err != nil {
		return "", err
	}
	var form input.Form
	name = form.Line("name", name, maxName)
	if slices.ContainsFunc(others, func(p db.Project) bool { return p.ID != project.ID && strings.EqualFold(p.Name, name) }) {
		form.Refuse("name", "The organisation already has a project named %s.", name)
	}
	return name, form.Err
}

// createProject makes its creator a manager and a developer in it.
func createProject(ctx context.Context, tx *db.Tx, person access.Actor, org db.ID, name string, level guard.Level) (access.Scope, error) {
	others, err := tx.OrgProjects(ctx, org)
	if err != nil {
		return access.Scope{}, err
	}
	project, err := tx.CreateProject(ctx, db.CreateProjectParams{
		OrgID: org, Prefix: freePrefix(name, others), Name: name, Level: level, CreatedAt: tx.Now,
	})
	if err != nil {
		return access.Scope{}, err
	}
	if err := tx.AddProjectMember(ctx, project.ID, person.User); err != nil {
		return access.Scope{}, err
	}
	for _, role := range []db.Role{{Name: "manager", IsManager: true}, {Name: "developer"}} {
		id, err := tx.CreateRole(ctx, project.ID, role.Name, role.IsManager)
		if err != nil {
			return access.Scope{}, err
		}
		if err := tx.GiveRole(ctx, project.ID, person.User, id); err != nil {
			return access.Scope{}, err
		}
	}
	in, err := access.Open(ctx, tx.Queries, person, project.ID)
	if err != nil {
		return in, err
	}
	return in, feed.ProjectActivity(ctx, tx, in, "created the project")
}

// freePrefix picks the start of the project's task keys: SHOP for "Shop front".
func freePrefix(name string, others []db.Project) string {
	word, _, _ := strings.Cut(strings.TrimLeft(strings.Join(asciiWords(name), " "), "0123456789 "), " ")
	if len(word) > maxPrefix {
		word = word[:4]
	}
	stem := cmp.Or(strings.ToUpper(word), "TASK")
	prefix := stem
	for n := 2; slices.ContainsFunc(others, func(p db.Project) bool { return p.Prefix == prefix }); n++ {
		prefix = stem + strconv.Itoa(n)
	}
	return prefix
}
