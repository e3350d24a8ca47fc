// Package push sends notices to devices by Web Push.
package push

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"belay/db"
	"belay/internal/notify"
	"belay/internal/outbox"
)

const (
	timeout = 20 * time.Second
	maxLine = 140
	maxBody = 300
	// unnamedWait is for a service that says to slow down, but not for how long.
	unnamedWait = time.Minute
)

// Service keeps devices and sends to them.
type Service struct {
	notify *notify.Service
	// ownOrigin is one more push service that the operator trusts, if any.
	ownOrigin string
	client    *client
}

// New returns a service that sends to the browser makers' push services, and to ownOrigin.
func New(service *notify.Service, ownOrigin string) *Service {
	return &Service{notify: service, ownOrigin: ownOrigin, client: newClient()}
}

// Route folds a long burst into a notification every ten seconds.
func (s *Service) Route() notify.Route {
	return notify.Route{Send: s.send, LongestRest: 10 * time.Second}
}

// Payload is what the service worker shows.
type Payload struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	// Path is the page that a tap opens.
	Path string `json:"path"`
	// Tag makes a notification that was sent twice show once.
	Tag string `json:"tag"`
}

func payloadOf(items []notify.Item) Payload {
	first := items[0]
	payload := Payload{Tag: "notice-" + first.ID.String(), Body: first.Summary(), Path: "/"}
	if len(items) > 1 {
		payload.Title = fmt.Sprintf("%d things need you in Belay", len(items))
		return payload
	}
	payload.Title, payload.Path = notify.Excerpt(first.Headline, maxLine), first.Path()
	payload.Body = strings.TrimSpace(notify.Excerpt(first.Place(), maxLine) + "\n" + notify.Excerpt(first.Detail, maxBody))
	return payload
}

func (s *Service) send(ctx context.Context, to db.Contact, items []notify.Item) (string, error) {
	// The operator may have stopped trusting a service since the device subscribed.
	if !s.isKnown(to.Address) {
		return "", fmt.Errorf("%w; %w", errUnknownService, notify.ErrGone)
	}
	payload := payloadOf(items)
	content, err := json.Marshal(payload)
	if err != nil {
		return "", err
	}
	options, err := s.options(ctx, to)
	if err != nil {
		return "", err
	}
	options.Topic = payload.Tag
	for _, item := range items {
		options.TTL = max(options.TTL, int(item.ExpiresAt.Sub(s.notify.Store.Now().Time).Seconds()))
	}
	device := &webpush.Subscription{Endpoint: to.Address, Keys: webpush.Keys{P256dh: to.PublicKey, Auth: to.AuthKey}}
	response, err := webpush.SendNotificationWithContext(ctx, content, device, options)
	if err != nil {
		return "", notify.Unreachable("the push service", err)
	}
	defer response.Body.Close()
	return "", explain(response)
}

// options names a contact to the push service. Apple refuses one that is not a
// real address, so a server without HTTPS gives the person's own.
func (s *Service) options(ctx context.Context, to db.Contact) (*webpush.Options, error) {
	keys, err := s.keys(ctx)
	if err != nil {
		return nil, err
	}
	options := &webpush.Options{
		HTTPClient: s.client, Urgency: webpush.UrgencyHigh, Subscriber: s.notify.URL,
		VAPIDPublicKey: keys.PublicKey, VAPIDPrivateKey: keys.PrivateKey,
	}
	if strings.HasPrefix(s.notify.URL, "https:") {
		return options, nil
	}
	person, err := s.notify.Store.UserByID(ctx, to.UserID)
	options.Subscriber = person.Email
	return options, err
}

func explain(response *http.Response) error {
	failure := errors.New("the push service answered " + response.Status)
	switch status := response.StatusCode; {
	case status < http.StatusMultipleChoices:
		return nil
	case status == http.StatusNotFound || status == http.StatusGone:
		return fmt.Errorf("%w; %w", failure, notify.ErrGone)
	case status == http.StatusTooManyRequests:
		wait := unnamedWait
		if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil && seconds > 0 {
			wait = time.Duration(seconds) * time.Second
		}
		return outbox.Throttled{Service: "The push service", For: wait}
	case status < http.StatusInternalServerError && status != http.StatusRequestTimeout:
		return fmt.Errorf("%w; %w", failure, outbox.ErrPermanent)
	}
	return failure
}
