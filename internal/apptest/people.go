package apptest

import (
	"regexp"
	"slices"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/secret"
)

// Join adds a person to the organisation and returns their signed-in browser.
// With no roles they are not in the project. A role that is missing is made.
func (s *Server) Join(email string, rank access.Rank, roles ...string) *Browser {
	s.t.Helper()
	ctx, project := s.t.Context(), s.Project.Project
	link, hash := secret.New("")
	s.Write(func(tx *db.Tx) error {
		user, err := tx.CreateUser(ctx, email, nameOf(email), tx.Now)
		if err != nil {
			return err
		}
		if err := tx.AddOrgMember(ctx, project.OrgID, user.ID, string(rank)); err != nil {
			return err
		}
		for _, role := range roles {
			if err := s.giveRole(tx, user.ID, role); err != nil {
				return err
			}
		}
		return tx.CreateSetupLink(ctx, hash, user.ID, tx.Now.Plus(time.Hour))
	})
	browser := s.NewBrowser()
	browser.Get("/signin/setup/" + link)
	return browser
}

func (s *Server) giveRole(tx *db.Tx, user db.ID, name string) error {
	ctx, project := s.t.Context(), s.Project.Project.ID
	if err := tx.AddProjectMember(ctx, project, user); err != nil {
		return err
	}
	roles, err := tx.ProjectRoles(ctx, project)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(roles, func(role db.Role) bool { return role.Name == name }); i >= 0 {
		return tx.GiveRole(ctx, project, user, roles[i].ID)
	}
	role, err := tx.CreateRole(ctx, project, name, false)
	if err != nil {
		return err
	}
	return tx.GiveRole(ctx, project, user, role)
}

// UserID returns the id of the account with this address.
func (s *Server) UserID(email string) string {
	s.t.Helper()
	user, err := s.Store.UserByEmail(s.t.Context(), email)
	s.must(err)
	return user.ID.String()
}

// RoleID returns the id of one of the project's roles.
func (s *Server) RoleID(name string) string {
	s.t.Helper()
	roles, err := s.Store.ProjectRoles(s.t.Context(), s.Project.Project.ID)
	s.must(err)
	i := slices.IndexFunc(roles, func(role db.Role) bool { return role.Name == name })
	if i < 0 {
		s.t.Fatalf("the project has no role %s", name)
	}
	return roles[i].ID.String()
}

var signedInAs = regexp.MustCompile(`You sign in as (\S+)\.`)

// Account returns the address that the browser is signed in as, if any.
func (b *Browser) Account() string {
	b.server.t.Helper()
	if found := signedInAs.FindStringSubmatch(b.Get("/account").Text()); found != nil {
		return found[1]
	}
	return ""
}
