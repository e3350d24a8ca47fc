package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/views"
)

func (s *Server) accountRoutes(r routes) {
	r.site.Get("/account", s.signedIn(s.accountPage))
	r.site.Post("/account/name", s.signedIn(s.renameSelf))
	r.site.Post("/account/sessions/end", s.signedIn(s.endOtherSessions))
	r.site.Post("/account/sessions/:session/end", s.signedIn(s.endSession))
	r.site.Post("/account/identities/:identity/unlink", s.signedIn(s.unlinkIdentity))
	r.site.Post("/account/tokens", s.signedIn(s.addPersonalToken))
	r.site.Post("/account/tokens/:token/revoke", s.signedIn(s.revokePersonalToken))
}

func (s *Server) accountPage(c *fiber.Ctx, who *visitor) error { return s.showAccount(c, who, "") }

func (s *Server) showAccount(c *fiber.Ctx, who *visitor, newToken string) error {
	account, err := s.Accounts.Account(c.UserContext(), who.User)
	if err != nil {
		return err
	}
	return s.renderAs(c, "/account", views.Account(views.AccountPage{Account: account, NewToken: newToken}))
}

func (s *Server) renameSelf(c *fiber.Ctx, who *visitor) error {
	if err := s.Accounts.Rename(c.UserContext(), who.Actor(), formOf(c).Get("name")); err != nil {
		return err
	}
	return s.goTo(c, "/account", "Name saved.")
}

func (s *Server) endOtherSessions(c *fiber.Ctx, who *visitor) error {
	if err := s.Accounts.EndOtherSessions(c.UserContext(), who.Session); err != nil {
		return err
	}
	return s.goTo(c, "/account", "You are signed out everywhere else.")
}

func (s *Server) endSession(c *fiber.Ctx, who *visitor) error {
	if err := s.Accounts.EndSession(c.UserContext(), who.Actor(), parseID(c.Params("session"))); err != nil {
		return err
	}
	return s.goTo(c, "/account", "That browser is signed out.")
}

func (s *Server) unlinkIdentity(c *fiber.Ctx, who *visitor) error {
	if err := s.SignIn.Unlink(c.UserContext(), who.Actor(), parseID(c.Params("identity"))); err != nil {
		return err
	}
	return s.goTo(c, "/account", "Unlinked.")
}

func (s *Server) addPersonalToken(c *fiber.Ctx, who *visitor) error {
	form := formOf(c)
	token, err := s.Accounts.AddPersonalToken(c.UserContext(), who.Actor(), parseID(form.Get("project")), form.Get("name"))
	if err != nil {
		return err
	}
	return s.showAccount(c, who, token)
}

func (s *Server) revokePersonalToken(c *fiber.Ctx, who *visitor) error {
	if err := s.Accounts.RevokePersonalToken(c.UserContext(), who.Actor(), parseID(c.Params("token"))); err != nil {
		return err
	}
	return s.goTo(c, "/account", "Token revoked.")
}
