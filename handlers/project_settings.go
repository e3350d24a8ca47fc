package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/views"
)

func (s *Server) projectSettingsRoutes(r routes) {
	r.project.Get("/settings", s.inProject(s.projectSettings))
	r.project.Post("/name", s.inProject(s.renameProject))
	r.project.Post("/slack/remove", s.inProject(s.removeSlackChannel))
}

func (s *Server) projectSettings(c *fiber.Ctx, in access.Scope) error {
	if err := in.RequireLead("see the project's settings"); err != nil {
		return err
	}
	channel, err := s.Notify.Channel(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.ProjectSettings(in, channel))
}

func (s *Server) renameProject(c *fiber.Ctx, in access.Scope) error {
	if err := s.Accounts.RenameProject(c.UserContext(), in, formOf(c).Get("name")); err != nil {
		return err
	}
	return s.goTo(c, in.Path("settings"), "Project renamed.")
}

func (s *Server) removeSlackChannel(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Notify.RemoveChannel(c.UserContext(), in), "The project has no Slack channel.")
}
