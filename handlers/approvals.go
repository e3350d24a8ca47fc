package handlers

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/approvals"
	"belay/views"
)

func (s *Server) approvalRoutes(r routes) {
	r.project.Get("/approvals", s.inProject(s.approvalsPage))
	r.project.Get("/approvals/grants", s.inProject(s.grantsPage))
	r.project.Post("/approvals/grants/:id/withdraw", s.inProject(s.withdrawGrant))
	r.project.Get("/approvals/:id", s.inProject(s.approvalPage))
	r.project.Post("/approvals/:id/allow", s.inProject(s.allow))
	r.project.Post("/approvals/:id/decline", s.inProject(s.decline))
}

func (s *Server) approvalsPage(c *fiber.Ctx, in access.Scope) error {
	pending, err := s.Approvals.Pending(c.UserContext(), in)
	if err != nil {
		return err
	}
	decided, err := s.Approvals.Decided(c.UserContext(), in, parseID(c.Query("after")))
	if err != nil {
		return err
	}
	return s.render(c, views.Approvals(in, pending, decided))
}

func (s *Server) approvalPage(c *fiber.Ctx, in access.Scope) error {
	request, err := s.Approvals.Find(c.UserContext(), in, parseID(c.Params("id")))
	if err != nil {
		return err
	}
	return s.render(c, views.Approval(in, request))
}

func (s *Server) allow(c *fiber.Ctx, in access.Scope) error {
	reach := cmp.Or(approvals.Reach(formOf(c).Get("reach")), approvals.Once)
	return s.backUnless(c, s.Approvals.Allow(c.UserContext(), in, parseID(c.Params("id")), reach), "Allowed.")
}

func (s *Server) decline(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Approvals.Decline(c.UserContext(), in, parseID(c.Params("id")), formOf(c).Get("reason")), "Declined.")
}

func (s *Server) grantsPage(c *fiber.Ctx, in access.Scope) error {
	grants, err := s.Approvals.Grants(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.Grants(in, grants))
}

func (s *Server) withdrawGrant(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Approvals.Withdraw(c.UserContext(), in, parseID(c.Params("id"))), "Withdrawn. It will ask again.")
}
