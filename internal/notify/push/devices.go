package push

import (
	"context"
	"crypto/ecdh"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	webpush "github.com/SherClockHolmes/webpush-go"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
	"belay/internal/notice"
	"belay/internal/notify"
)

const (
	maxEndpoint = 2048
	authBytes   = 16
)

var errUnknownService = api.Invalidf("endpoint", "This browser uses a push service that Belay does not send to.")

// services are the browser makers' hosts. One that starts with a dot stands for all below it.
var services = []string{
	"fcm.googleapis.com", "android.googleapis.com", "jmt17.google.com",
	"updates.push.services.mozilla.com", ".notify.windows.com", ".push.apple.com",
}

// isKnown keeps the server from posting wherever a user points it.
func (s *Service) isKnown(endpoint string) bool {
	address, err := url.Parse(endpoint)
	if err != nil || address.User != nil || len(endpoint) > maxEndpoint {
		return false
	}
	host := strings.ToLower(address.Host)
	return address.Scheme+"://"+host == s.ownOrigin || (address.Scheme == "https" && slices.ContainsFunc(services, func(known string) bool {
		return host == known || (known[0] == '.' && strings.HasSuffix(host, known))
	}))
}

// Device is a browser's push subscription.
type Device struct {
	Endpoint, PublicKey, AuthKey string
	UserAgent                    string
}

// Subscribe sends the person's notices to the browser that holds a session, for as long as that lasts.
func (s *Service) Subscribe(ctx context.Context, person access.Actor, session db.ID, device Device) error {
	if !s.isKnown(device.Endpoint) {
		return errUnknownService
	}
	if _, err := ecdh.P256().NewPublicKey(decodeKey(device.PublicKey)); err != nil || len(decodeKey(device.AuthKey)) != authBytes {
		return api.Invalidf("keys", "The browser's push keys are not valid.")
	}
	return s.notify.Store.Write(ctx, func(tx *db.Tx) error {
		if err := tx.DeleteDevicesOfSession(ctx, session); err != nil {
			return err
		}
		s.notify.Hub.Announce(tx, person.User, live.Contacts)
		return tx.PutContact(ctx, db.PutContactParams{
			UserID: person.User, SessionID: session, Channel: string(notice.Push), Address: device.Endpoint,
			Label: notify.Excerpt(device.UserAgent, maxBody), PublicKey: device.PublicKey, AuthKey: device.AuthKey,
		})
	})
}

// decodeKey gives nothing for text that is not base64url.
func decodeKey(text string) []byte {
	key, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
	if err != nil {
		return nil
	}
	return key
}

// PublicKey is what a browser subscribes with.
func (s *Service) PublicKey(ctx context.Context) (string, error) {
	keys, err := s.keys(ctx)
	return keys.PublicKey, err
}

// keys makes the server's pair when it is first needed.
func (s *Service) keys(ctx context.Context) (db.PushKeysRow, error) {
	store := s.notify.Store
	if keys, err := store.PushKeys(ctx); !db.IsMissing(err) {
		return keys, err
	}
	private, public, err := webpush.GenerateVAPIDKeys()
	if err == nil {
		err = store.Write(ctx, func(tx *db.Tx) error { return tx.AddPushKeys(ctx, public, private) })
	}
	if err != nil {
		return db.PushKeysRow{}, err
	}
	return store.PushKeys(ctx)
}
