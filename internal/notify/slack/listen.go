package slack

import (
	"context"
	"io"
	"log"
	"strings"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"

	"belay/internal/notice"
	"belay/internal/notify"
)

// retryAfter is the wait after Slack has refused the app's token.
const retryAfter = 5 * time.Minute

// Command is one use of /belay.
type Command struct {
	// Writer is the person's own chat with Belay.
	Writer notify.Chat
	// Channel is where they typed. It has no address if that is a direct message.
	Channel notify.Chat
	// Words follow /belay.
	Words string
}

func readCommand(sent slack.SlashCommand) Command {
	command := Command{
		Writer: notify.Chat{Channel: notice.Slack, Address: sent.TeamID + "/" + sent.UserID, Label: "@" + sent.UserName},
		Words:  sent.Text,
	}
	if !strings.HasPrefix(sent.ChannelID, "D") {
		command.Channel = notify.Chat{Channel: notice.SlackChannel, Address: sent.ChannelID, Label: "#" + sent.ChannelName}
	}
	return command
}

// Handler carries a command out, and returns a reply that only its writer sees.
type Handler func(ctx context.Context, command Command) string

// Listen holds a Socket Mode connection until ctx ends. The library reconnects by itself.
func (a *App) Listen(ctx context.Context, handle Handler) {
	socket := socketmode.New(a.api, socketmode.OptionLog(log.New(io.Discard, "", 0)))
	ended := make(chan error)
	for {
		go func() { ended <- socket.RunContext(ctx) }()
		a.report(ctx, a.serve(ctx, socket, ended, handle))
		select {
		case <-time.After(retryAfter):
		case <-ctx.Done():
			return
		}
	}
}

func (a *App) serve(ctx context.Context, socket *socketmode.Client, ended <-chan error, handle Handler) error {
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
				reply := slack.WebhookMessage{ResponseType: slack.ResponseTypeEphemeral, Text: escape(handle(ctx, readCommand(data)))}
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
