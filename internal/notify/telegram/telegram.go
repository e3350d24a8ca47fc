// Package telegram is Belay's bot: it sends questions and approvals with
// buttons, and polls for what people press and write.
package telegram

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
	"golang.org/x/time/rate"

	"belay/db"
	"belay/internal/notify"
	"belay/internal/outbox"
)

const (
	timeout = 20 * time.Second
	// Telegram takes about 30 messages a second. Replies have a share of their
	// own, so that strangers who write to the bot cannot hold notices up.
	noticesPerSecond, repliesPerSecond = 10, 4
	// apart is how many waiting notices still get a message each, and so buttons.
	apart = 3
)

// Bot is the server's connection to Telegram.
type Bot struct {
	notify           *notify.Service
	token, address   string
	api              *bot.Bot
	notices, replies *rate.Limiter
	name             atomic.Pointer[string]
}

// New makes no request. The address is that of the Bot API.
func New(service *notify.Service, token, address string) (*Bot, error) {
	b := &Bot{
		notify: service, token: token, address: address,
		notices: rate.NewLimiter(noticesPerSecond, noticesPerSecond), replies: rate.NewLimiter(repliesPerSecond, repliesPerSecond+2),
	}
	id, secret, _ := strings.Cut(token, ":")
	if _, err := strconv.ParseUint(id, 10, 64); err != nil || secret == "" || url.PathEscape(secret) != secret {
		return nil, errors.New("BELAY_TELEGRAM_TOKEN must be as BotFather gave it, like 123456:ABC-DEF")
	}
	var err error
	b.api, err = b.client(bot.WithHTTPClient(timeout, &http.Client{Timeout: timeout}))
	return b, err
}

func (b *Bot) client(options ...bot.Option) (*bot.Bot, error) {
	return bot.New(b.token, append(options, bot.WithServerURL(b.address), bot.WithSkipGetMe(), bot.WithUpdatesChannelCap(0))...)
}

// Name is the bot's user name, or empty until Telegram has told it.
func (b *Bot) Name() string {
	if b == nil || b.name.Load() == nil {
		return ""
	}
	return *b.name.Load()
}

// Route keeps to one message a second in each chat.
func (b *Bot) Route() notify.Route {
	return notify.Route{Send: b.send, Revise: b.revise, Apart: apart, LongestRest: time.Second}
}

var noPreview = &models.LinkPreviewOptions{IsDisabled: bot.True()}

func (b *Bot) send(ctx context.Context, to db.Contact, items []notify.Item) (string, error) {
	m, err := b.compose(ctx, items)
	if err != nil {
		return "", err
	}
	if err := b.notices.Wait(ctx); err != nil {
		return "", err
	}
	sent, err := b.api.SendMessage(ctx, &bot.SendMessageParams{
		ChatID: to.Address, Text: m.text, Entities: m.entities, LinkPreviewOptions: noPreview, ReplyMarkup: m.keyboard(),
	})
	if err != nil {
		return "", b.explain(err)
	}
	return strconv.Itoa(sent.ID), nil
}

func (b *Bot) revise(ctx context.Context, to db.Contact, reference string, item notify.Item) error {
	m, err := b.compose(ctx, []notify.Item{item})
	if err != nil {
		return err
	}
	if err := b.notices.Wait(ctx); err != nil {
		return err
	}
	id, _ := strconv.Atoi(reference)
	_, err = b.api.EditMessageText(ctx, &bot.EditMessageTextParams{
		ChatID: to.Address, MessageID: id, Text: m.text, Entities: m.entities, LinkPreviewOptions: noPreview,
	})
	// A message that was deleted, or says this already, needs no change.
	if err == nil || errors.Is(err, bot.ErrorBadRequest) {
		return nil
	}
	return b.explain(err)
}

// explain words a failure for people and the outbox, without the token.
func (b *Bot) explain(err error) error {
	if limited, ok := errors.AsType[*bot.TooManyRequestsError](err); ok {
		return outbox.Throttled{Service: "Telegram", For: time.Duration(max(limited.RetryAfter, 1)) * time.Second}
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return notify.Unreachable("Telegram", err)
	}
	switch {
	case errors.Is(err, bot.ErrorForbidden):
		return fmt.Errorf("the bot is blocked in this chat, or the account is gone; %w", notify.ErrGone)
	case errors.Is(err, bot.ErrorUnauthorized), errors.Is(err, bot.ErrorNotFound):
		return errors.New("the bot's token was refused; the server's operator must check BELAY_TELEGRAM_TOKEN")
	case errors.Is(err, bot.ErrorConflict):
		return errors.New("another program is using this bot, or it has a webhook; Belay needs a bot of its own")
	case errors.Is(err, bot.ErrorBadRequest):
		return fmt.Errorf("the message was refused (%s); %w", notify.Excerpt(strings.ReplaceAll(err.Error(), b.token, "…"), maxPhrase), outbox.ErrPermanent)
	}
	// The library would quote the whole reply, which may hold the address or a link code.
	return errors.New("an answer from Telegram was an error, or could not be read")
}
