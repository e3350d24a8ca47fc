package handlers

import (
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"

	"belay/internal/api"
	"belay/internal/notice"
	"belay/internal/notify"
	"belay/internal/notify/push"
	"belay/internal/outbox"
	"belay/views"
)

func (s *Server) contactRoutes(r routes) {
	const settings = notify.SettingsPath
	r.site.Get(settings, s.signedIn(s.notificationSettings))
	r.site.Post(settings+"/digest", s.signedIn(s.chooseDigestTime))
	r.site.Post(settings+"/devices", s.signedIn(s.addDevice))
	r.site.Post(settings+"/link", s.signedIn(s.newLinkCode))
	r.site.Post(settings+"/:contact/switch", s.signedIn(s.switchContact))
	r.site.Post(settings+"/:contact/test", s.signedIn(s.testContact))
	r.site.Post(settings+"/:contact/remove", s.signedIn(s.removeContact))
	r.site.Get(notify.UnsubscribePath+":token", s.unsubscribePage)
	r.site.Post(notify.UnsubscribePath+":token", s.unsubscribe)
}

func (s *Server) notificationSettings(c *fiber.Ctx, who *visitor) (err error) {
	ctx, person := c.UserContext(), who.Actor()
	page := views.ContactsPage{
		Standing: s.Notify.Standing, BotName: s.Telegram.Name(), UserAgent: c.Get(fiber.HeaderUserAgent),
		TelegramCode: s.Notify.Code(person, who.ID, notice.Telegram), SlackCode: s.Notify.Code(person, who.ID, notice.Slack),
	}
	if page.Contacts, err = s.Notify.Contacts(ctx, person); err != nil {
		return err
	}
	if page.Digest, err = s.Digest.Time(ctx, person); err != nil {
		return err
	}
	if page.PushKey, err = s.Push.PublicKey(ctx); err != nil {
		return err
	}
	return s.render(c, views.NotificationSettings(page))
}

// toSettings ends a form on the settings page whose operation returned err.
func (s *Server) toSettings(c *fiber.Ctx, err error, done string) error {
	if err != nil {
		return err
	}
	return s.goTo(c, notify.SettingsPath, done)
}

func (s *Server) chooseDigestTime(c *fiber.Ctx, who *visitor) error {
	form := formOf(c)
	hour, err := strconv.ParseInt(strings.TrimSpace(form.Get("hour")), 10, 64)
	if err != nil {
		return api.Invalidf("hour", "The hour must be a whole number.")
	}
	return s.toSettings(c, s.Digest.Choose(c.UserContext(), who.Actor(), hour, form.Get("zone")), "Saved.")
}

// addDevice is called by the page's script.
func (s *Server) addDevice(c *fiber.Ctx, who *visitor) error {
	form := formOf(c)
	err := s.Push.Subscribe(c.UserContext(), who.Actor(), who.ID, push.Device{
		Endpoint: form.Get("endpoint"), PublicKey: form.Get("p256dh"), AuthKey: form.Get("auth"), UserAgent: c.Get(fiber.HeaderUserAgent),
	})
	if err != nil {
		failure := s.explain(c, err)
		return c.Status(statuses[failure.Code]).SendString(failure.Message)
	}
	return c.SendStatus(fiber.StatusNoContent)
}

func (s *Server) newLinkCode(c *fiber.Ctx, who *visitor) error {
	return s.toSettings(c, s.Notify.NewCode(who.Actor(), who.ID, outbox.Channel(formOf(c).Get("app"))), "")
}

func (s *Server) switchContact(c *fiber.Ctx, who *visitor) error {
	return s.toSettings(c, s.Notify.Switch(c.UserContext(), who.Actor(), parseID(c.Params("contact")), formOf(c).Get("to") == "on"), "")
}

func (s *Server) testContact(c *fiber.Ctx, who *visitor) error {
	return s.toSettings(c, s.Notify.Test(c.UserContext(), who.Actor(), parseID(c.Params("contact"))), "A test is on its way.")
}

func (s *Server) removeContact(c *fiber.Ctx, who *visitor) error {
	return s.toSettings(c, s.Notify.Remove(c.UserContext(), who.Actor(), parseID(c.Params("contact"))), "Removed.")
}

// unsubscribePage changes nothing, since mail scanners open every link.
func (s *Server) unsubscribePage(c *fiber.Ctx) error {
	contact, err := s.Notify.Subscription(c.UserContext(), c.Params("token"))
	if err != nil {
		return err
	}
	return s.render(c, views.Unsubscribe(contact))
}

// unsubscribe never redirects, which a mail program's one-click request would not follow.
func (s *Server) unsubscribe(c *fiber.Ctx) error {
	contact, err := s.Notify.Unsubscribe(c.UserContext(), c.Params("token"))
	if err != nil {
		return err
	}
	return s.render(c, views.Unsubscribe(contact))
}
