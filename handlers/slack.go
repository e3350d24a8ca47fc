package handlers

import (
	"context"
	"errors"
	"strings"

	"belay/internal/notify"
	"belay/internal/notify/slack"
)

// SlackCommand handles /belay.
func (s *Server) SlackCommand(ctx context.Context, command slack.Command) string {
	// A command that was copied from a page may arrive formatted as code.
	words := strings.ToLower(strings.Trim(command.Words, "` \t\n\u00A0"))
	if code, ok := strings.CutPrefix(words, "link"); ok {
		return s.chatReply(s.linkSlack(ctx, command.Writer, code))
	}
	if project, ok := strings.CutPrefix(words, "channel"); ok {
		return s.chatReply(s.setSlackChannel(ctx, command, strings.TrimSpace(project)))
	}
	return "To get direct messages from Belay, take a code from the notification settings of your Belay account and type /belay link CODE. " +
		"To have a channel follow a project that you manage, then type /belay channel ORGANISATION/PROJECT in it."
}

func (s *Server) linkSlack(ctx context.Context, writer notify.Chat, code string) (string, error) {
	err := s.Notify.Link(ctx, writer, code)
	if errors.Is(err, notify.ErrUnlinked) {
		return "That code is wrong or has expired. Get a new one from the notification settings of your Belay account.", nil
	}
	return "Linked. Belay now sends you a direct message about what is addressed to you.", err
}

func (s *Server) setSlackChannel(ctx context.Context, command slack.Command, project string) (string, error) {
	speaker, err := s.Notify.Speaker(ctx, command.Writer)
	switch {
	case errors.Is(err, notify.ErrUnlinked):
		return "First link your Belay account: take a code from its notification settings and type /belay link CODE.", nil
	case err != nil:
		return "", err
	case project == "" || command.Channel.Address == "":
		return "Type /belay channel ORGANISATION/PROJECT, such as acme/shop, in the channel that is to follow the project.", nil
	}
	return "This channel now follows the project, and a test is on its way. If the channel is private, invite Belay's app and type the command again.",
		s.Notify.SetChannel(ctx, speaker, project, command.Channel)
}
