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
)

const maxPrefix = 6

var levels = []guard.Level{guard.Strict, guard.Standard, guard.Full}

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
	if err := feed.Activity(ctx, tx, person, org, project.ID, "created the project"); err != nil {
		return access.Scope{}, err
	}
	return access.Open(ctx, tx.Queries, person, project.ID)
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
