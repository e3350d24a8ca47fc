package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/views"
)

func (s *Server) memberRoutes(r routes) {
	r.project.Get("/members", s.inProject(s.membersPage))
	r.project.Post("/members", s.inProject(s.addMember))
	r.project.Post("/members/:user", s.inProject(s.setMemberRoles))
	r.project.Post("/members/:user/remove", s.inProject(s.removeMember))
	r.project.Post("/roles", s.inProject(s.addRole))
	r.project.Post("/roles/:role", s.inProject(s.renameRole))
	r.project.Post("/roles/:role/delete", s.inProject(s.deleteRole))
}

func (s *Server) membersPage(c *fiber.Ctx, in access.Scope) error {
	team, err := s.Accounts.Team(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.Members(in, team))
}

func (s *Server) addMember(c *fiber.Ctx, in access.Scope) error {
	form := formOf(c)
	if err := s.Accounts.AddMember(c.UserContext(), in, parseID(form.Get("user")), chosenRoles(form)); err != nil {
		return err
	}
	return s.goTo(c, in.Path("members"), "Member added.")
}

func (s *Server) setMemberRoles(c *fiber.Ctx, in access.Scope) error {
	if err := s.Accounts.SetRoles(c.UserContext(), in, parseID(c.Params("user")), chosenRoles(formOf(c))); err != nil {
		return err
	}
	return s.goTo(c, in.Path("members"), "Roles saved.")
}

func (s *Server) removeMember(c *fiber.Ctx, in access.Scope) error {
	user := parseID(c.Params("user"))
	if err := s.Accounts.RemoveMember(c.UserContext(), in, user); err != nil {
		return err
	}
	if user == in.User {
		return s.goTo(c, access.OrgPath(in.OrgSlug), "You left "+in.Project.Name+".")
	}
	return s.goTo(c, in.Path("members"), "Removed from "+in.Project.Name+".")
}

func (s *Server) addRole(c *fiber.Ctx, in access.Scope) error {
	if err := s.Accounts.AddRole(c.UserContext(), in, formOf(c).Get("name")); err != nil {
		return err
	}
	return s.goTo(c, in.Path("members"), "Role added.")
}

func (s *Server) renameRole(c *fiber.Ctx, in access.Scope) error {
	if err := s.Accounts.RenameRole(c.UserContext(), in, parseID(c.Params("role")), formOf(c).Get("name")); err != nil {
		return err
	}
	return s.goTo(c, in.Path("members"), "Role renamed.")
}

func (s *Server) deleteRole(c *fiber.Ctx, in access.Scope) error {
	if err := s.Accounts.DeleteRole(c.UserContext(), in, parseID(c.Params("role"))); err != nil {
		return err
	}
	return s.goTo(c, in.Path("members"), "Role deleted.")
}
