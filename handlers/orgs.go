package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/guard"
	"belay/views"
)

func (s *Server) orgRoutes(r routes) {
	r.site.Post("/orgs", s.signedIn(s.foundOrg))
	r.org.Get("", s.inOrg(s.orgPage))
	r.org.Post("/name", s.inOrg(s.renameOrg))
	r.org.Post("/projects", s.inOrg(s.addProject))
	r.org.Get("/people", s.inOrg(s.peoplePage))
	r.org.Post("/people/:user/rank", s.inOrg(s.setRank))
	r.org.Post("/people/:user/remove", s.inOrg(s.removeFromOrg))
	r.org.Get("/activity", s.inOrg(s.activityPage))
}

func (s *Server) foundOrg(c *fiber.Ctx, who *visitor) error {
	path, err := s.Accounts.FoundOrg(c.UserContext(), who.Actor(), formOf(c).Get("name"))
	if err != nil {
		return err
	}
	return redirect(c, path)
}

func (s *Server) orgPage(c *fiber.Ctx, in access.OrgScope) error {
	all, err := s.Profiles.List(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.OrgProjects(in, all, c.Request().URI().QueryArgs().Has("new")))
}

func (s *Server) renameOrg(c *fiber.Ctx, in access.OrgScope) error {
	if err := s.Accounts.RenameOrg(c.UserContext(), in, formOf(c).Get("name")); err != nil {
		return err
	}
	return s.goTo(c, in.Path(), "Organisation renamed.")
}

func (s *Server) addProject(c *fiber.Ctx, in access.OrgScope) error {
	form := formOf(c)
	project, err := s.Accounts.AddProject(c.UserContext(), in, form.Get("name"), guard.Level(form.Get("level")))
	if err != nil {
		return err
	}
	return s.goTo(c, project.Path("agents"), "Project created.")
}

func (s *Server) peoplePage(c *fiber.Ctx, in access.OrgScope) error {
	return s.showPeople(c, in, accounts.SentInvitation{})
}

func (s *Server) showPeople(c *fiber.Ctx, in access.OrgScope, sent accounts.SentInvitation) error {
	people, err := s.Accounts.People(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.renderAs(c, in.Path("people"), views.People(views.PeoplePage{In: in, People: people, Sent: sent, HasMailServer: s.Accounts.HasMailServer}))
}

func (s *Server) setRank(c *fiber.Ctx, in access.OrgScope) error {
	if err := s.Accounts.SetRank(c.UserContext(), in, parseID(c.Params("user")), access.Rank(formOf(c).Get("rank"))); err != nil {
		return err
	}
	return s.goTo(c, in.Path("people"), "Rank saved.")
}

func (s *Server) removeFromOrg(c *fiber.Ctx, in access.OrgScope) error {
	user := parseID(c.Params("user"))
	if err := s.Accounts.RemoveFromOrg(c.UserContext(), in, user); err != nil {
		return err
	}
	if user == in.User {
		return s.goTo(c, "/account", "You left "+in.Org.Name+".")
	}
	return s.goTo(c, in.Path("people"), "Removed from "+in.Org.Name+".")
}

func (s *Server) activityPage(c *fiber.Ctx, in access.OrgScope) error {
	entries, err := s.Accounts.Activity(c.UserContext(), in, parseID(c.Query("after")))
	if err != nil {
		return err
	}
	return s.render(c, views.Activity(in, entries))
}
