package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/profiles"
	"belay/views"
)

func (s *Server) trustRoutes(r routes) {
	trust := r.project.Group("/trust")
	trust.Get("/", s.inProject(s.trustPage))
	trust.Post("/", s.inProject(s.tryCommand))
	trust.Get("/switch/:key", s.inProject(s.switchPage))
	trust.Post("/switch/:key", s.inProject(s.switchProfile))
	trust.Post("/expiry", s.inProject(s.setExpiry))
	trust.Post("/read-only", s.inProject(s.setSwitchFree))
}

func (s *Server) trustPage(c *fiber.Ctx, in access.Scope) error {
	return s.showTrust(c, in, profiles.Trial{})
}

func (s *Server) showTrust(c *fiber.Ctx, in access.Scope, trial profiles.Trial) error {
	choices, err := s.Profiles.Choices(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.Trust(in, choices, trial))
}

// tryCommand takes a form, since a command may hold a secret that must not be in an address.
func (s *Server) tryCommand(c *fiber.Ctx, in access.Scope) error {
	trial, err := s.Profiles.Try(c.UserContext(), in, formOf(c).Get("command"))
	if err != nil {
		return err
	}
	if isHTMX(c) {
		return showTrial(c, trial)
	}
	return s.showTrust(c, in, trial)
}

// showTrial answers a key press with the verdict alone.
func showTrial(c *fiber.Ctx, trial profiles.Trial) error {
	return views.TrialVerdict(trial).Render(c.UserContext(), c.Type("html", "utf-8"))
}

func (s *Server) switchPage(c *fiber.Ctx, in access.Scope) error {
	move, review, err := s.Profiles.ReviewSwitch(c.UserContext(), in, c.Params("key"))
	if err != nil {
		return err
	}
	if move.From.Key() == move.To.Key() {
		return s.goTo(c, in.Path("trust"), "The project has this profile already.")
	}
	return s.render(c, views.ReviewSwitch(in, move, review))
}

func (s *Server) switchProfile(c *fiber.Ctx, in access.Scope) error {
	if err := s.Profiles.Assign(c.UserContext(), in, c.Params("key"), formOf(c).Get("reviewed")); err != nil {
		return err
	}
	return s.goTo(c, in.Path("trust"), "The project's agents now work under this profile.")
}

func (s *Server) setExpiry(c *fiber.Ctx, in access.Scope) error {
	form := formOf(c)
	if err := s.Profiles.SetExpiry(c.UserContext(), in, form.Get("expiry"), form.Get("expiry_allows") != ""); err != nil {
		return err
	}
	return s.goTo(c, in.Path("trust"), "The approval settings are saved.")
}

func (s *Server) setSwitchFree(c *fiber.Ctx, in access.Scope) error {
	if err := s.Work.SetSwitchFree(c.UserContext(), in, formOf(c).Get("switch_free") != ""); err != nil {
		return err
	}
	return s.goTo(c, in.Path("trust"), "The setting for read-only tasks is saved.")
}
