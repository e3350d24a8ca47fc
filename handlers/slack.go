package handlers

import (
	"context"
	"errors"
	"strings"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/notify"
)

// SlackCommand handles /belay.
func (s *Server) SlackCommand(ctx context.Context, chat notify.Chat, words string) string {
	code, isLink := strings.CutPrefix(strings.ToLower(strings.TrimSpace(words)), "link")
	if !isLink {
		return "To get direct messages from Belay, take a code from the notification settings of your Belay account and type /belay link CODE."
	}
	err := s.Notify.Link(ctx, chat, code)
	if errors.Is(err, notify.ErrUnlinked) {
		return "That code is wrong or has expired. Get a new one from the notification settings of your Belay account."
	}
	return s.chatReply("Linked. Belay now sends you a direct message about what is addressed to you.", err)
}

func (s *Server) setSlackChannel(c *fiber.Ctx, in access.Scope) error {
	channel, done := formOf(c).Get("channel"), "Saved. A test is on its way to the channel."
	if strings.TrimSpace(channel) == "" {
		done = "The project has no Slack channel."
	}
	return s.toSettings(c, s.Notify.SetChannel(c.UserContext(), in, channel), done)
}
