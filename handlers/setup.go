package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/accounts"
	"belay/internal/guard"
	"belay/views"
)

func (s *Server) setupRoutes(r routes) {
	r.site.Get("/welcome/:secret", s.welcomePage)
	r.site.Post("/welcome/:secret", s.welcome)
	r.site.Get("/signin/setup/:secret", s.signInBySetupLink)
	r.site.Post("/signout", s.signedIn(s.signOut))
}

func (s *Server) welcomePage(c *fiber.Ctx) error {
	if err := s.Accounts.CheckWelcome(c.UserContext(), c.Params("secret")); err != nil {
		return err
	}
	return s.render(c, views.Welcome(c.Path()))
}

func (s *Server) welcome(c *fiber.Ctx) error {
	form := formOf(c)
	in, session, err := s.Accounts.Welcome(c.UserContext(), c.Params("secret"), accounts.Founding{
		Name: form.Get("name"), Email: form.Get("email"), Organisation: form.Get("organisation"),
		Project: form.Get("project"), Level: guard.Level(form.Get("level")),
	}, c.Get(fiber.HeaderUserAgent))
	if err != nil {
		return err
	}
	s.setCookie(c, sessionCookie, session, accounts.SessionLife)
	return redirect(c, in.Path("agents"))
}

// signInBySetupLink needs no click: the link goes to the operator's terminal,
// where no mail scanner opens it.
func (s *Server) signInBySetupLink(c *fiber.Ctx) error {
	session, err := s.Accounts.SignInBySetupLink(c.UserContext(), c.Params("secret"), c.Get(fiber.HeaderUserAgent))
	if err != nil {
		return err
	}
	s.setCookie(c, sessionCookie, session, accounts.SessionLife)
	return redirect(c, "/")
}

func (s *Server) signOut(c *fiber.Ctx, who *visitor) error {
	if err := s.Accounts.EndSession(c.UserContext(), who.Actor(), who.ID); err != nil {
		return err
	}
	s.setCookie(c, sessionCookie, "", 0)
	return redirect(c, "/signin")
}
