package telegram

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"belay/internal/notice"
	"belay/internal/notify"
)

const (
	pollTimeout = 50 * time.Second
	// pollerLife ends a poller before its offset can go stale: after a quiet
	// week Telegram numbers updates afresh.
	pollerLife = 24 * time.Hour
	maxAnswer  = 200
)

// Message is what someone wrote to the bot.
type Message struct {
	// Chat has no address if it is a group.
	Chat notify.Chat
	Text string
	// ReplyTo is the reference of the message that it replies to, if any.
	ReplyTo string
}

// Input handles what arrives, and returns what to say back. The same thing may arrive twice.
type Input struct {
	Message func(ctx context.Context, message Message) string
	Press   func(ctx context.Context, chat notify.Chat, press Press) string
}

// Listen polls until ctx ends.
func (b *Bot) Listen(ctx context.Context, input Input) {
	for ctx.Err() == nil {
		polling, stop := context.WithTimeout(ctx, pollerLife)
		poller, _ := b.client( // New has made one with this token
			bot.WithHTTPClient(pollTimeout, watchedClient{&http.Client{Timeout: pollTimeout + timeout}, b}),
			bot.WithAllowedUpdates(bot.AllowedUpdates{"message", "callback_query"}),
			bot.WithNotAsyncHandlers(),
			bot.WithDefaultHandler(func(_ context.Context, _ *bot.Bot, update *models.Update) { b.handle(ctx, input, update) }),
			bot.WithErrorsHandler(func(err error) {
				if polling.Err() == nil {
					b.notify.Report(notice.Telegram, b.explain(err))
				}
			}),
		)
		poller.Start(polling)
		stop()
	}
}

// watchedClient tells of polls that succeed, which the library does not.
type watchedClient struct {
	client *http.Client
	bot    *Bot
}

func (w watchedClient) Do(poll *http.Request) (*http.Response, error) {
	if w.bot.Name() == "" {
		if me, err := w.bot.api.GetMe(poll.Context()); err == nil {
			w.bot.name.Store(&me.Username)
		}
	}
	response, err := w.client.Do(poll)
	if err == nil && response.StatusCode == http.StatusOK {
		w.bot.notify.Report(notice.Telegram, nil)
	}
	return response, err
}

// handle ignores the failure of a reply: what was asked for is done by then.
func (b *Bot) handle(ctx context.Context, input Input, update *models.Update) {
	if query := update.CallbackQuery; query != nil {
		answer := input.Press(ctx, chatWith(query.From), readPress(query.Data))
		_, _ = b.api.AnswerCallbackQuery(ctx, &bot.AnswerCallbackQueryParams{CallbackQueryID: query.ID, Text: notify.Excerpt(answer, maxAnswer)})
		return
	}
	written := update.Message
	if written == nil || written.From == nil {
		return
	}
	var message Message
	if written.Chat.Type == models.ChatTypePrivate {
		message = Message{Chat: chatWith(*written.From), Text: written.Text}
		if written.ReplyToMessage != nil {
			message.ReplyTo = strconv.Itoa(written.ReplyToMessage.ID)
		}
	}
	if reply := input.Message(ctx, message); b.replies.Allow() {
		_, _ = b.api.SendMessage(ctx, &bot.SendMessageParams{ChatID: written.Chat.ID, Text: prose(reply, maxProse), LinkPreviewOptions: noPreview})
	}
}

// chatWith relies on a private chat having the id of its person.
func chatWith(person models.User) notify.Chat {
	label := strings.TrimSpace(person.FirstName + " " + person.LastName)
	if person.Username != "" {
		label = "@" + person.Username
	}
	return notify.Chat{Channel: notice.Telegram, Address: strconv.FormatInt(person.ID, 10), Label: label}
}
