package notify

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
)

// UnsubscribePath is followed by a token that needs no sign-in.
const UnsubscribePath = "/unsubscribe/"

var errBadToken = api.Errorf(api.NotFound, "This link is incomplete. Sign in to turn mail off in your account.")

// UnsubscribeURL is the address at which mail to a contact is turned off.
func (s *Service) UnsubscribeURL(ctx context.Context, contact db.ID) (string, error) {
	token, err := s.unsubscribeToken(ctx, contact)
	return s.URL + UnsubscribePath + token, err
}

func (s *Service) unsubscribeToken(ctx context.Context, contact db.ID) (string, error) {
	key, err := s.Store.LinkKey(ctx)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("unsubscribe " + contact.String()))
	return contact.String() + "-" + hex.EncodeToString(mac.Sum(nil)[:16]), err
}

// Subscription returns the contact that an unsubscribe token is for.
func (s *Service) Subscription(ctx context.Context, token string) (db.Contact, error) {
	number, _, _ := strings.Cut(token, "-")
	id, _ := strconv.ParseInt(number, 10, 64)
	genuine, err := s.unsubscribeToken(ctx, db.ID(id))
	if err != nil {
		return db.Contact{}, err
	}
	if !hmac.Equal([]byte(token), []byte(genuine)) {
		return db.Contact{}, errBadToken
	}
	return s.Store.ContactByID(ctx, db.ID(id))
}

// Unsubscribe turns off the contact that a token is for, and returns it.
func (s *Service) Unsubscribe(ctx context.Context, token string) (db.Contact, error) {
	contact, err := s.Subscription(ctx, token)
	if err != nil {
		return contact, err
	}
	contact.IsOn = false
	return contact, s.Switch(ctx, access.Actor{User: contact.UserID}, contact.ID, false)
}
