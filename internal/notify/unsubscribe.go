package notify

import (
	"context"
	"strconv"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/secret"
)

// UnsubscribePath is followed by a token that needs no sign-in.
const UnsubscribePath = "/unsubscribe/"

const tokenPurpose = "unsubscribe"

var errBadToken = api.Errorf(api.NotFound, "This link is incomplete. Sign in to turn mail off in your account.")

// UnsubscribeURL is the address at which mail to a contact is turned off.
func (s *Service) UnsubscribeURL(ctx context.Context, contact db.ID) (string, error) {
	key, err := s.Store.LinkKey(ctx)
	return s.URL + UnsubscribePath + secret.Sign(key, tokenPurpose, contact.String()), err
}

// Subscription returns the contact that an unsubscribe token is for.
func (s *Service) Subscription(ctx context.Context, token string) (db.Contact, error) {
	key, err := s.Store.LinkKey(ctx)
	if err != nil {
		return db.Contact{}, err
	}
	subject, isGenuine := secret.Verify(key, tokenPurpose, token)
	id, err := strconv.ParseInt(subject, 10, 64)
	if err != nil || !isGenuine {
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
