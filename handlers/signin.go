package handlers

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/secret"
	"belay/internal/signin"
	"belay/views"
)

func (s *Server) signInRoutes(r routes) {
	r.site.Get("/signin", s.atDoor(s.signInPage))
	r.site.Post("/signin", s.atDoor(s.requestSignIn))
	r.site.Get("/signin/code", s.atDoor(s.codePage))
	r.site.Post("/signin/code", s.atDoor(s.signInByCode))
	r.site.Get("/signin/link/:secret", s.atDoor(s.openSignInLink))
	r.site.Post("/signin/link/:secret", s.atDoor(s.signInByLink))
	r.site.Get("/signin/with/:provider", s.departToProvider)
	r.site.Get("/signin/with/:provider/callback", s.atDoor(s.returnFromProvider))
	r.site.Post("/signout", s.signedIn(s.signOut))
}

// atDoor wraps a handler for which nobody need be signed in. It marks the browser.
func (s *Server) atDoor(next func(*fiber.Ctx, signin.Browser) error) fiber.Handler {
	return func(c *fiber.Ctx) error {
		browser := signin.Browser{Mark: s.secretCookie(c, markCookie), Network: s.clientAddress(c)}
		browser.UserAgent = c.Get(fiber.HeaderUserAgent)
		if who, err := s.visitor(c); err == nil {
			browser.Session = who.Session
		} else if !api.HasCode(err, api.Unauthenticated) {
			return err
		}
		if browser.Mark == "" {
			browser.Mark, _ = secret.New("")
		}
		s.setSecretCookie(c, markCookie, browser.Mark, signin.Life)
		return next(c, browser)
	}
}

func (s *Server) signInPage(c *fiber.Ctx, browser signin.Browser) error {
	pending, err := s.SignIn.Pending(c.UserContext(), browser)
	if err != nil && !api.HasCode(err, api.NotFound) {
		return err
	}
	return s.render(c, views.SignIn(views.SignInPage{
		Email: c.Query("email"), Next: localPath(c.Query("next")), Awaited: pending.Email,
		Providers: s.SignIn.Providers, HasMailServer: s.Accounts.HasMailServer, OpenSignUp: s.Accounts.OpenSignUp,
	}))
}

func (s *Server) requestSignIn(c *fiber.Ctx, browser signin.Browser) error {
	form := formOf(c)
	if err := s.SignIn.Request(c.UserContext(), browser, form.Get("email"), localPath(form.Get("next"))); err != nil {
		return err
	}
	return redirect(c, "/signin/code")
}

func (s *Server) codePage(c *fiber.Ctx, browser signin.Browser) error {
	pending, err := s.SignIn.Pending(c.UserContext(), browser)
	if api.HasCode(err, api.NotFound) {
		return s.signInPage(c, browser)
	} else if err != nil {
		return err
	}
	return s.render(c, views.SignInCode(pending, s.Accounts.HasMailServer, s.Accounts.OpenSignUp))
}

func (s *Server) signInByCode(c *fiber.Ctx, browser signin.Browser) error {
	entry, err := s.SignIn.ByCode(c.UserContext(), browser, formOf(c).Get("code"))
	if err != nil {
		return err
	}
	return s.letIn(c, entry)
}

func (s *Server) openSignInLink(c *fiber.Ctx, browser signin.Browser) error {
	link, err := s.SignIn.PeekLink(c.UserContext(), browser, c.Params("secret"))
	if err != nil {
		return err
	}
	if link.IsAskedHere && isVisit(c) {
		return s.signInByLink(c, browser)
	}
	return s.render(c, views.ConfirmSignIn(c.Path(), link.Email))
}

func (s *Server) signInByLink(c *fiber.Ctx, browser signin.Browser) error {
	entry, err := s.SignIn.ByLink(c.UserContext(), browser, c.Params("secret"))
	if err != nil {
		return err
	}
	return s.letIn(c, entry)
}

// isVisit is false when a program looks at a link that nobody has opened yet.
func isVisit(c *fiber.Ctx) bool {
	return c.Method() == fiber.MethodGet && !strings.Contains(c.Get("Sec-Purpose")+c.Get("Purpose"), "prefetch")
}

func (s *Server) departToProvider(c *fiber.Ctx) error {
	address, errand, err := s.SignIn.Depart(c.Params("provider"), localPath(c.Query("next")))
	if err != nil {
		return err
	}
	kept := url.Values{"state": {errand.State}, "verifier": {errand.Verifier}, "next": {errand.Next}}
	s.setSecretCookie(c, errandCookie, kept.Encode(), signin.Life)
	return c.Redirect(address, fiber.StatusSeeOther)
}

func (s *Server) returnFromProvider(c *fiber.Ctx, browser signin.Browser) error {
	kept, _ := url.ParseQuery(s.secretCookie(c, errandCookie))
	s.setSecretCookie(c, errandCookie, "", 0)
	errand := signin.Errand{State: kept.Get("state"), Verifier: kept.Get("verifier"), Next: localPath(kept.Get("next"))}
	entry, err := s.SignIn.Return(c.UserContext(), browser, c.Params("provider"), errand, c.Query("state"), c.Query("code"))
	if err != nil {
		return err
	}
	if entry.Session == "" {
		return redirect(c, "/signin/code")
	}
	return s.letIn(c, entry)
}

// letIn leads someone who is in no organisation to their account, where they can join one.
func (s *Server) letIn(c *fiber.Ctx, entry signin.Entry) error {
	s.setSecretCookie(c, sessionCookie, entry.Session, accounts.SessionLife)
	orgs, err := access.Orgs(c.UserContext(), s.Store.Queries, access.Person(entry.User))
	if err != nil {
		return err
	}
	if len(orgs) == 0 {
		return redirect(c, "/account")
	}
	return redirect(c, cmp.Or(entry.Next, "/"))
}

func (s *Server) signOut(c *fiber.Ctx, who *visitor) error {
	if err := s.Accounts.EndSession(c.UserContext(), who.Actor(), who.ID); err != nil {
		return err
	}
	s.setSecretCookie(c, sessionCookie, "", 0)
	return redirect(c, "/signin")
}
