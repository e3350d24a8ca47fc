package handlers

import (
	"path"

	"github.com/gofiber/fiber/v2"

	"belay/static"
	"belay/views"
)

func (s *Server) siteRoutes(r routes) {
	r.site.Get("/", s.signedIn(s.needsYou))
	r.site.Get("/events", s.signedIn(s.pageEvents))
	r.site.Get("/static/*", staticFile)
	r.site.Get("/healthz", s.health)
}

func (s *Server) needsYou(c *fiber.Ctx, who *visitor) error {
	piles, err := s.Inbox.Gather(c.UserContext(), who.projects)
	if err != nil {
		return err
	}
	return s.render(c, views.NeedsYou(piles))
}

func (s *Server) health(c *fiber.Ctx) error {
	if _, err := s.Store.ServerURL(c.UserContext()); err != nil {
		return err
	}
	return c.SendString("ok\n")
}

func staticFile(c *fiber.Ctx) error {
	file, ok := static.Lookup(c.Params("*"))
	if !ok {
		return fiber.ErrNotFound
	}
	if c.Query("v") == file.Version {
		c.Set(fiber.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	return c.Type(path.Ext(c.Params("*")), "utf-8").Send(file.Content)
}
