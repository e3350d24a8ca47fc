package slack

import (
	"context"
	"io"
	"log"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"

	"belay/internal/notice"
	"belay/internal/notify"
)

// retryAfter is the wait after Slack has refused the app's token.
const retryAfter = 5 * time.Minute

// Command handles the words after /belay, and returns a reply that only their writer sees.
type Command func(ctx context.Context, chat notify.Chat, words string) string

// Listen holds a Socket Mode connection until ctx ends. The library reconnects by itself.
func (a *App) Listen(ctx context.Context, command Command) {
	socket := socketmode.New(a.api, socketmode.OptionLog(log.New(io.Discard, "", 0)))
	ended := make(chan error)
	for {
		go func() { ended <- socket.RunContext(ctx) }()
		a.report(ctx, a.serve(ctx, socket, ended, command))
		select {
		case <-time.After(retryAfter):
		case <-ctx.Done():
			return
		}
	}
}

func (a *App) serve(ctx context.Context, socket *socketmode.Client, ended <-chan error, command Command) error {
	for {
		select {
		case err := <-ended:
			return err
		case event := <-socket.Events:
			switch data := event.Data.(type) {
			case *socketmode.ConnectedEvent:
				a.report(ctx, nil)
			case *slack.ConnectionErrorEvent:
				a.report(ctx, data.ErrorObj)
			case slack.SlashCommand:
				chat := notify.Chat{Channel: notice.Slack, Address: data.TeamID + "/" + data.UserID, Label: "@" + data.UserName}
				reply := slack.WebhookMessage{ResponseType: slack.ResponseTypeEphemeral, Text: escape(command(ctx, chat, data.Text))}
				// This fails only at shutdown, and Slack then tells the writer so.
				_ = socket.AckCtx(ctx, event.Request.EnvelopeID, reply)
			default:
				if event.Request != nil && event.Request.EnvelopeID != "" {
					_ = socket.AckCtx(ctx, event.Request.EnvelopeID, nil)
				}
			}
		}
	}
}

func (a *App) report(ctx context.Context, trouble error) {
	if ctx.Err() == nil {
		a.notify.Report(notice.Slack, explain(trouble))
	}
}
