package notify

import (
	"context"
	"slices"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/limit"
	"belay/internal/live"
	"belay/internal/notice"
	"belay/internal/outbox"
)

// SettingsPath is the page on which a person keeps their contacts.
const SettingsPath = "/account/notifications"

var (
	errNoContact = api.Errorf(api.NotFound, "That is no longer among your ways of being notified.")
	tests        = limit.Rule{Name: "test notices", Uses: 20, Per: 10 * time.Minute, Refusal: "That is enough tests for now."}
)

// Contacts are the ways to reach one person.
type Contacts []db.Contact

// On returns those on one channel.
func (all Contacts) On(channel outbox.Channel) Contacts {
	return slices.DeleteFunc(slices.Clone(all), func(contact db.Contact) bool { return contact.Channel != string(channel) })
}

// Contacts returns the person's.
func (s *Service) Contacts(ctx context.Context, person access.Actor) (Contacts, error) {
	return s.Store.ContactsOfUser(ctx, person.User)
}

// Switch turns one of the person's contacts on or off.
func (s *Service) Switch(ctx context.Context, person access.Actor, id db.ID, isOn bool) error {
	return s.writeOwn(ctx, person, id, func(tx *db.Tx, _ db.Contact) error { return tx.SwitchContact(ctx, isOn, id) })
}

// Remove unlinks a chat or forgets a device.
func (s *Service) Remove(ctx context.Context, person access.Actor, id db.ID) error {
	return s.writeOwn(ctx, person, id, func(tx *db.Tx, contact db.Contact) error {
		if isMail(contact) {
			return api.Errorf(api.Conflict, "Mail can be turned off, but not removed.")
		}
		return tx.DeleteContact(ctx, id)
	})
}

func isMail(contact db.Contact) bool {
	return contact.Channel == string(notice.Email) || contact.Channel == string(notice.Digest)
}

// Test sends a test to one of the person's contacts.
func (s *Service) Test(ctx context.Context, person access.Actor, id db.ID) error {
	return s.writeOwn(ctx, person, id, func(tx *db.Tx, contact db.Contact) error { return s.test(ctx, tx, person, contact) })
}

func (s *Service) test(ctx context.Context, tx *db.Tx, person access.Actor, contact db.Contact) error {
	if !contact.IsOn || !s.Offers(outbox.Channel(contact.Channel)) {
		return api.Errorf(api.Conflict, "Nothing is sent there at present, so there is nothing to test.")
	}
	if err := tests.Take(ctx, tx, person.User.String()); err != nil {
		return err
	}
	return notice.At(ctx, tx, s.Hub).Try(contact)
}

func (s *Service) writeOwn(ctx context.Context, person access.Actor, id db.ID, change func(*db.Tx, db.Contact) error) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		contact, err := tx.ContactByID(ctx, id)
		if db.IsMissing(err) || (err == nil && contact.UserID != person.User) {
			return errNoContact
		} else if err != nil {
			return err
		}
		s.Hub.Announce(tx, person.User, live.Contacts)
		return change(tx, contact)
	})
}
