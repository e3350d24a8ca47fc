package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/views"
)

const (
	centreSize = 50
	latestSize = 8
)

func (s *Server) notificationRoutes(r routes) {
	r.site.Get("/notifications", s.signedIn(s.notificationsPage))
	r.site.Get(views.LatestPath, s.signedIn(s.latestNotifications))
	r.site.Post("/notifications/read", s.signedIn(s.readNotifications))
	r.site.Post("/notifications/:notice/open", s.signedIn(s.openNotification))
}

func (s *Server) notificationsPage(c *fiber.Ctx, who *visitor) error {
	entries, err := s.Notify.Centre(c.UserContext(), who.Actor(), parseID(c.Query("after")), centreSize)
	if err != nil {
		return err
	}
	return s.render(c, views.Notifications(entries))
}

func (s *Server) latestNotifications(c *fiber.Ctx, who *visitor) error {
	entries, err := s.Notify.Centre(c.UserContext(), who.Actor(), 0, latestSize)
	if err != nil {
		return err
	}
	contacts, err := s.Notify.Contacts(c.UserContext(), who.Actor())
	if err != nil {
		return err
	}
	return s.render(c, views.LatestNotifications(entries.Rows, contacts))
}

func (s *Server) readNotifications(c *fiber.Ctx, who *visitor) error {
	if err := s.Notify.ReadUpTo(c.UserContext(), who.Actor(), parseID(formOf(c).Get("newest"))); err != nil {
		return err
	}
	// The centre is live, on whichever page it is open.
	if isHTMX(c) {
		return c.SendStatus(fiber.StatusNoContent)
	}
	return redirect(c, "/notifications")
}

func (s *Server) openNotification(c *fiber.Ctx, who *visitor) error {
	item, err := s.Notify.Read(c.UserContext(), who.Actor(), parseID(c.Params("notice")))
	if err != nil {
		return err
	}
	return redirect(c, item.Path())
}
