package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/views"
)

func (s *Server) serverStatusRoutes(r routes) {
	r.org.Get("/server", s.inOrg(s.serverPage))
}

func (s *Server) serverPage(c *fiber.Ctx, in access.OrgScope) error {
	delivery, err := s.Notify.Health(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.ServerStatus(in, s.Replica.Status(c.UserContext()), delivery))
}
