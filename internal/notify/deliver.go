package notify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
	"belay/internal/notice"
	"belay/internal/outbox"
)

// Route is how notices travel on one channel.
type Route struct {
	// Send sends one message for all the items. A chat returns its name for the message.
	Send func(ctx context.Context, to db.Contact, items []Item) (reference string, err error)
	// Revise, which only a chat has, makes the message for one item show its outcome.
	Revise func(ctx context.Context, to db.Contact, reference string, item Item) error
	// Apart is how many waiting items are still sent one by one.
	Apart int
	// LongestRest is as in outbox.Box.Carry.
	LongestRest time.Duration
}

// ErrGone marks a contact that takes no more messages. A device is then
// forgotten, and a chat turned off.
var ErrGone = fmt.Errorf("%w until it is turned on again", outbox.ErrPermanent)

// Carry has the box deliver notices. It drops those for a channel with no route.
func (s *Service) Carry(box *outbox.Box) {
	for _, channel := range []outbox.Channel{notice.Email, notice.Push, notice.Telegram, notice.Slack, notice.SlackChannel} {
		box.Carry(channel, s.Routes[channel].LongestRest, s.deliver)
	}
}

// Recipient returns the contact that a posting is for, which is not on if it is no more.
func (s *Service) Recipient(ctx context.Context, due outbox.Posting) (db.Contact, error) {
	id, _ := strconv.ParseInt(due.To, 10, 64)
	contact, err := s.Store.ContactByID(ctx, db.ID(id))
	if db.IsMissing(err) {
		return contact, nil
	}
	return contact, err
}

// parcel is an item on its way. With a reference it revises that message.
type parcel struct {
	Item
	reference string
	// place counts the due postings up to and including this one.
	place int
}

func (s *Service) deliver(ctx context.Context, due []outbox.Posting) (outbox.Turn, error) {
	route, isOffered := s.Routes[due[0].Channel]
	to, err := s.Recipient(ctx, due[0])
	if err != nil || !to.IsOn || !isOffered {
		return outbox.Turn{IsIdle: true}, err
	}
	parcels, err := s.pack(ctx, to, due)
	if err != nil || len(parcels) == 0 {
		return outbox.Turn{IsIdle: true}, err
	}
	if first := parcels[0]; first.reference != "" {
		return outbox.Turn{Taken: first.place}, route.Revise(ctx, to, first.reference, first.Item)
	}
	var items []Item
	for _, parcel := range parcels {
		if parcel.reference != "" {
			break
		}
		items = append(items, parcel.Item)
	}
	if len(items) <= route.Apart {
		items = items[:1]
	}
	reference, failure := route.Send(ctx, to, items)
	if failure == nil && route.Revise != nil {
		s.remember(ctx, to, items, reference)
	}
	return outbox.Turn{Taken: parcels[len(items)-1].place}, s.Tried(ctx, to, failure)
}

// pack leaves out what was settled meanwhile, and what the person may no longer see.
func (s *Service) pack(ctx context.Context, to db.Contact, due []outbox.Posting) (parcels []parcel, err error) {
	for i, posting := range due {
		next := parcel{place: i + 1}
		next.NoticeRow, err = s.Store.NoticeByID(ctx, posting.Subject)
		if err == nil && to.UserID != 0 && !next.Is(notice.Test) {
			_, err = access.Open(ctx, s.Store.Queries, access.Actor{User: to.UserID}, next.ProjectID)
		}
		if err == nil && posting.Kind == notice.Outcome {
			next.reference, err = s.Store.ChatMessageReference(ctx, next.ID, to.ID)
		}
		switch {
		case db.IsMissing(err) || api.HasCode(err, api.NotFound):
		case err != nil:
			return nil, err
		case next.Outcome == "" || posting.Kind == notice.Outcome:
			parcels = append(parcels, next)
		}
	}
	return parcels, nil
}

// remember arranges for a chat to be shown outcomes: in the message itself if
// that holds one item, and in a project's channel otherwise on a later line.
func (s *Service) remember(ctx context.Context, to db.Contact, items []Item, reference string) {
	if len(items) > 1 {
		reference = ""
	}
	s.record(ctx, to, func(tx *db.Tx) error {
		for _, item := range items {
			if !item.AwaitsDecision() || (reference == "" && to.ProjectID == 0) {
				continue
			}
			if err := notice.At(ctx, tx, s.Hub).Shown(item.ID, to, reference); err != nil {
				return err
			}
		}
		return nil
	})
}

// Tried shows the person how an attempt to reach them ended, and returns its failure.
func (s *Service) Tried(ctx context.Context, to db.Contact, failure error) error {
	if failure != nil && ctx.Err() != nil {
		return failure
	}
	s.record(ctx, to, func(tx *db.Tx) error {
		if err := s.announceContact(ctx, tx, to); err != nil {
			return err
		}
		switch {
		case failure == nil:
			return tx.SetContactTried(ctx, tx.Now, "", to.ID)
		case errors.Is(failure, ErrGone) && to.Channel == string(notice.Push):
			return tx.DeleteContact(ctx, to.ID)
		case errors.Is(failure, ErrGone):
			if err := tx.SwitchContact(ctx, false, to.ID); err != nil {
				return err
			}
		}
		return tx.SetContactTried(ctx, tx.Now, failure.Error(), to.ID)
	})
	return failure
}

func (s *Service) announceContact(ctx context.Context, tx *db.Tx, contact db.Contact) error {
	admins, managers, err := notice.At(ctx, tx, s.Hub).Leads(contact.ProjectID)
	for _, person := range slices.Concat(admins, managers, []db.ID{contact.UserID}) {
		s.Hub.Announce(tx, person, live.Contacts)
	}
	return err
}

// record only logs its failure, since failing the turn would send the message again.
func (s *Service) record(ctx context.Context, to db.Contact, write func(*db.Tx) error) {
	if err := s.Store.Write(context.WithoutCancel(ctx), write); err != nil {
		s.Log.Error("cannot record a delivery", "channel", to.Channel, "error", err)
	}
}
