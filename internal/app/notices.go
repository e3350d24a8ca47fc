package app

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"belay/handlers"
	"belay/internal/mail"
	"belay/internal/notice"
	"belay/internal/notify"
	"belay/internal/notify/digest"
	"belay/internal/notify/email"
	"belay/internal/notify/push"
	"belay/internal/notify/slack"
	"belay/internal/notify/telegram"
	"belay/internal/outbox"
)

// Channels is the settings for chat apps and push, tagged as the flags that set them.
type Channels struct {
	TelegramToken string `help:"The token of a Telegram bot, which turns Telegram on." placeholder:"TOKEN"`
	TelegramURL   string `help:"An address in place of https://api.telegram.org." placeholder:"URL"`
	SlackBotToken string `help:"The Slack app's bot token (xoxb-), which turns Slack on." placeholder:"TOKEN"`
	SlackAppToken string `help:"The Slack app's Socket Mode token (xapp-)." placeholder:"TOKEN"`
	SlackURL      string `help:"An address in place of https://slack.com/api." placeholder:"URL"`
	PushURL       string `help:"A push service to send to besides those of the browser makers, like https://push.example.com." placeholder:"URL"`
}

// clean trims each setting, and checks the addresses.
func (c Channels) clean() (Channels, error) {
	for _, token := range []*string{&c.TelegramToken, &c.SlackBotToken, &c.SlackAppToken} {
		*token = strings.TrimSpace(*token)
	}
	var telegramErr, slackErr, pushErr error
	c.TelegramURL, telegramErr = cleanServiceURL("BELAY_TELEGRAM_URL", c.TelegramURL)
	c.SlackURL, slackErr = cleanServiceURL("BELAY_SLACK_URL", c.SlackURL)
	if c.PushURL, pushErr = CleanURL(c.PushURL); pushErr != nil {
		pushErr = errors.New("BELAY_PUSH_URL must be like https://push.example.com, with no path")
	}
	return c, errors.Join(telegramErr, slackErr, pushErr)
}

// wireNotices gives the server its channels. With no mail server it mails no notices.
func wireNotices(server *handlers.Server, config Config, box *outbox.Box, mailServer mail.Sender) error {
	channels, err := config.Channels.clean()
	if err != nil {
		return err
	}
	routes := map[outbox.Channel]notify.Route{}
	server.Notify = &notify.Service{Store: server.Store, Hub: server.Hub, Log: config.Log, URL: config.URL, Routes: routes}

	mailer := email.Mailer{Notify: server.Notify, Sender: mailServer}
	server.Digest = &digest.Service{Store: server.Store, Hub: server.Hub, Accounts: server.Accounts, Mailer: mailer}
	if mailServer != nil {
		routes[notice.Email] = mailer.Route()
	}
	server.Push = push.New(server.Notify, channels.PushURL)
	routes[notice.Push] = server.Push.Route()
	if channels.TelegramToken != "" {
		if server.Telegram, err = telegram.New(server.Notify, channels.TelegramToken, cmp.Or(channels.TelegramURL, "https://api.telegram.org")); err != nil {
			return err
		}
		routes[notice.Telegram] = server.Telegram.Route()
	}
	if channels.SlackBotToken != "" || channels.SlackAppToken != "" {
		if server.Slack, err = slack.New(server.Notify, channels.SlackBotToken, channels.SlackAppToken, cmp.Or(channels.SlackURL, "https://slack.com/api")); err != nil {
			return err
		}
		routes[notice.Slack], routes[notice.SlackChannel] = server.Slack.Route(), server.Slack.Route()
	}
	server.Notify.Carry(box)
	box.Carry(notice.Digest, 0, server.Digest.Deliver)
	return nil
}

// listenToChats takes what people send in chat apps, until ctx ends.
func (a *App) listenToChats(ctx context.Context, running *sync.WaitGroup) {
	if a.Telegram != nil {
		running.Go(func() { a.Telegram.Listen(ctx, a.TelegramInput()) })
	}
	if a.Slack != nil {
		running.Go(func() { a.Slack.Listen(ctx, a.SlackCommand) })
	}
}
