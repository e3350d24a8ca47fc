package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/signin"
	"belay/views"
)

func (s *Server) invitationRoutes(r routes) {
	r.org.Post("/invitations", s.inOrg(s.invite))
	r.org.Post("/invitations/:invitation/withdraw", s.inOrg(s.withdrawInvitation))
	r.site.Get("/invitations/:secret", s.invitationPage)
	r.site.Post("/invitations/:secret", s.atDoor(s.joinByLink))
	r.site.Post("/account/invitations/:invitation/accept", s.signedIn(s.acceptInvitation))
	r.site.Post("/account/invitations/:invitation/decline", s.signedIn(s.declineInvitation))
}

func (s *Server) invite(c *fiber.Ctx, in access.OrgScope) error {
	form := formOf(c)
	sent, err := s.Accounts.Invite(c.UserContext(), in, accounts.InvitationDraft{
		Email: form.Get("email"), Rank: access.Rank(form.Get("rank")), Role: parseID(form.Get("role")),
	})
	if err != nil {
		return err
	}
	if sent.Link != "" {
		return s.showPeople(c, in, sent)
	}
	return s.goTo(c, in.Path("people"), "The invitation is on its way to "+sent.Email+".")
}

func (s *Server) withdrawInvitation(c *fiber.Ctx, in access.OrgScope) error {
	if err := s.Accounts.WithdrawInvitation(c.UserContext(), in, parseID(c.Params("invitation"))); err != nil {
		return err
	}
	return s.goTo(c, in.Path("people"), "Invitation withdrawn.")
}

func (s *Server) invitationPage(c *fiber.Ctx) error {
	invitation, hasAccount, err := s.Accounts.InvitationAt(c.UserContext(), c.Params("secret"))
	if err != nil {
		return err
	}
	return s.render(c, views.Invitation(c.Path(), invitation, hasAccount))
}

func (s *Server) joinByLink(c *fiber.Ctx, browser signin.Browser) error {
	joined, err := s.Accounts.JoinByLink(c.UserContext(), c.Params("secret"), formOf(c).Get("name"), browser.Browser)
	if err != nil {
		return err
	}
	if joined.Session != "" {
		s.setSecretCookie(c, sessionCookie, joined.Session, accounts.SessionLife)
	}
	return s.goTo(c, joined.Path, "Welcome to "+joined.OrgName+".")
}

func (s *Server) acceptInvitation(c *fiber.Ctx, who *visitor) error {
	joined, err := s.Accounts.Join(c.UserContext(), who.User, parseID(c.Params("invitation")))
	if err != nil {
		return err
	}
	return s.goTo(c, joined.Path, "Welcome to "+joined.OrgName+".")
}

func (s *Server) declineInvitation(c *fiber.Ctx, who *visitor) error {
	if err := s.Accounts.DeclineInvitation(c.UserContext(), who.User, parseID(c.Params("invitation"))); err != nil {
		return err
	}
	return s.goTo(c, "/account", "Invitation declined.")
}
