// Package slack is Belay's Slack app: it posts to projects' channels and to
// linked people, and takes the /belay command over Socket Mode.
package slack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"belay/db"
	"belay/internal/notify"
	"belay/internal/outbox"
)

const timeout = 20 * time.Second

// App is the server's connection to one Slack workspace.
type App struct {
	notify *notify.Service
	api    *slack.Client
}

// New makes no request. The address is that of the Web API.
func New(service *notify.Service, botToken, appToken, address string) (*App, error) {
	if !strings.HasPrefix(botToken, "xox") || !strings.HasPrefix(appToken, "xapp-") {
		return nil, errors.New("for Slack, BELAY_SLACK_BOT_TOKEN must start with xoxb- and BELAY_SLACK_APP_TOKEN with xapp-, and both are needed")
	}
	return &App{service, slack.New(botToken,
		slack.OptionAppLevelToken(appToken), slack.OptionAPIURL(address+"/"), slack.OptionHTTPClient(&http.Client{Timeout: timeout}),
	)}, nil
}

// Route serves people and channels alike. Each gets at most a message a second.
func (a *App) Route() notify.Route {
	return notify.Route{Send: a.send, Revise: a.revise, LongestRest: 8 * time.Second}
}

// plain turns off markup, mentions and previews.
func plain(text string) slack.MsgOption {
	return slack.MsgOptionCompose(
		slack.MsgOptionText(text, false), slack.MsgOptionDisableMarkdown(), slack.MsgOptionParse(false),
		slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl(),
	)
}

func (a *App) send(ctx context.Context, to db.Contact, items []notify.Item) (string, error) {
	// A person's address is their team, a slash and their own id.
	target := to.Address[strings.IndexByte(to.Address, '/')+1:]
	channel, stamp, err := a.api.PostMessageContext(ctx, target, plain(compose(a.notify.URL, to, items)))
	return channel + " " + stamp, explain(err)
}

func (a *App) revise(ctx context.Context, to db.Contact, reference string, item notify.Item) error {
	channel, stamp, _ := strings.Cut(reference, " ")
	_, _, _, err := a.api.UpdateMessageContext(ctx, channel, stamp, plain(compose(a.notify.URL, to, []notify.Item{item})))
	return explain(err)
}

// explain words a failure for people and the outbox.
func explain(err error) error {
	if limited, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return outbox.Throttled{Service: "Slack", For: max(limited.RetryAfter, time.Second)}
	}
	refusal, ok := errors.AsType[slack.SlackErrorResponse](err)
	if err == nil {
		return nil
	} else if !ok {
		return notify.Unreachable("Slack", err)
	}
	switch code := refusal.Err; code {
	case "channel_not_found", "not_in_channel", "is_archived":
		return fmt.Errorf("the channel is missing or archived, or it is private and Belay's app was not invited (%s); %w", code, notify.ErrGone)
	case "invalid_auth", "not_authed", "token_revoked", "account_inactive", "missing_scope", "messages_tab_disabled":
		return fmt.Errorf("the server's operator must check Belay's Slack app and its tokens (%s); %w", code, outbox.ErrPermanent)
	case "ratelimited", "rate_limited", "service_unavailable", "fatal_error", "internal_error", "request_timeout":
		return fmt.Errorf("there is trouble at Slack (%s)", code)
	}
	return fmt.Errorf("the message was refused (%s); %w", refusal.Err, outbox.ErrPermanent)
}
