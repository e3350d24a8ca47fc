package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/api"
)

// There is no route here that decides: no token can.
func (s *Server) approvalAPIRoutes(r routes) {
	r.api.Post("/approvals", s.withToken(withBody(s.apiRequestApproval)))
	r.api.Get("/approvals/:id", s.withToken(s.apiAwaitApproval))
	r.api.Post("/approvals/:id/leave", s.withToken(s.apiLeaveApproval))
	r.api.Post("/approvals/:id/use", s.withToken(withBody(s.apiUseApproval)))
}

func (s *Server) apiRequestApproval(c *fiber.Ctx, in access.Scope, body api.ApprovalRequest) error {
	return replyJSON(c)(s.Approvals.Request(c.UserContext(), in, body))
}

func (s *Server) apiAwaitApproval(c *fiber.Ctx, in access.Scope) error {
	return replyJSON(c)(s.Approvals.Await(c.UserContext(), in, parseID(c.Params("id")), waitOf(c)))
}

func (s *Server) apiLeaveApproval(c *fiber.Ctx, in access.Scope) error {
	return replyEmpty(c, s.Approvals.Leave(c.UserContext(), in, parseID(c.Params("id"))))
}

func (s *Server) apiUseApproval(c *fiber.Ctx, in access.Scope, body api.ApprovalUse) error {
	return replyJSON(c)(s.Approvals.Use(c.UserContext(), in, parseID(c.Params("id")), body))
}
