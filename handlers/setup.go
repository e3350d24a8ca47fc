package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/accounts"
	"belay/internal/guard"
	"belay/internal/signin"
	"belay/views"
)

func (s *Server) setupRoutes(r routes) {
	r.site.Get("/welcome/:secret", s.welcomePage)
	r.site.Post("/welcome/:secret", s.atDoor(s.welcome))
	r.site.Get("/signin/setup/:secret", s.atDoor(s.openSetupLink))
	r.site.Post("/signin/setup/:secret", s.atDoor(s.signInBySetupLink))
}

func (s *Server) welcomePage(c *fiber.Ctx) error {
	if err := s.Accounts.CheckWelcome(c.UserContext(), c.Params("secret")); err != nil {
		return err
	}
	return s.render(c, views.Welcome(c.Path()))
}

func (s *Server) welcome(c *fiber.Ctx, browser signin.Browser) error {
	form := formOf(c)
	in, session, err := s.Accounts.Welcome(c.UserContext(), c.Params("secret"), accounts.Founding{
		Name: form.Get("name"), Email: form.Get("email"), Organisation: form.Get("organisation"),
		Project: form.Get("project"), Level: guard.Level(form.Get("level")),
	}, browser.Browser)
	if err != nil {
		return err
	}
	s.setSecretCookie(c, sessionCookie, session, accounts.SessionLife)
	return redirect(c, in.Path("agents"))
}

// openSetupLink needs no click, unless that would switch accounts: the link
// goes to the operator's terminal, where no mail scanner opens it.
func (s *Server) openSetupLink(c *fiber.Ctx, browser signin.Browser) error {
	owner, err := s.Accounts.SetupLinkOwner(c.UserContext(), c.Params("secret"))
	if err != nil {
		return err
	}
	if isVisit(c) && (browser.Session.ID == 0 || browser.Session.User.ID == owner.ID) {
		return s.signInBySetupLink(c, browser)
	}
	return s.render(c, views.ConfirmSignIn(c.Path(), owner.Email))
}

func (s *Server) signInBySetupLink(c *fiber.Ctx, browser signin.Browser) error {
	session, err := s.Accounts.SignInBySetupLink(c.UserContext(), c.Params("secret"), browser.Browser)
	if err != nil {
		return err
	}
	s.setSecretCookie(c, sessionCookie, session, accounts.SessionLife)
	return redirect(c, "/")
}
