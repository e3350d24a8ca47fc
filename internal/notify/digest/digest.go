// Package digest sends each person one mail a day, at their hour in their zone.
package digest

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/live"
	"belay/internal/notice"
	"belay/internal/notify/email"
	"belay/internal/outbox"
)

const (
	kind outbox.Kind = "digest"
	day              = 24 * time.Hour
	// life is how long delivery is tried.
	life = 12 * time.Hour
	// longestPeriod is how far back a digest reaches to meet the one before.
	longestPeriod = 7 * day
)

// Service is the package's operations.
type Service struct {
	Store    *db.Store
	Hub      *live.Hub
	Accounts *accounts.Service
	// Mailer has no sender on a server that sends no mail.
	Mailer email.Mailer

	// checked is the minute in which QueueDue last found nothing more to do.
	checked atomic.Int64
}

// Time returns when the person's digest is sent. With no zone that is in UTC.
func (s *Service) Time(ctx context.Context, person access.Actor) (db.DigestTime, error) {
	return s.Store.DigestTime(ctx, person.User)
}

// Choose sets the hour and the zone of the person's digest.
func (s *Service) Choose(ctx context.Context, person access.Actor, hour int64, zone string) error {
	if hour < 0 || hour > 23 {
		return api.Invalidf("hour", "The hour must be from 0 to 23.")
	}
	zone, ok := findZone(zone)
	if !ok {
		return api.Invalidf("zone", "Belay does not know that time zone. Name one like Europe/Oslo, America/New_York or UTC.")
	}
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		tx.AfterCommit(func() { s.checked.Store(0) })
		return tx.ChooseDigestTime(ctx, hour, zone, person.User)
	})
}

// findZone also finds "america/new york".
func findZone(typed string) (string, bool) {
	name := strings.Join(strings.Fields(typed), "_")
	capitalised := []byte(strings.ToLower(name))
	for i, letter := range capitalised {
		if letter >= 'a' && letter <= 'z' && (i == 0 || strings.IndexByte("/_-", capitalised[i-1]) >= 0) {
			capitalised[i] -= 'a' - 'A'
		}
	}
	for _, spelling := range []string{name, string(capitalised), strings.ToUpper(name)} {
		if _, err := time.LoadLocation(spelling); err == nil && spelling != "" && spelling != "Local" {
			return spelling, true
		}
	}
	return "", false
}

// LearnZone takes a browser's zone for a person who has none yet.
func (s *Service) LearnZone(ctx context.Context, person access.Actor, zone *time.Location) error {
	known, err := s.Time(ctx, person)
	if err != nil || known.Zone != "" || zone == time.UTC || zone == time.Local {
		return err
	}
	return s.Store.Write(ctx, func(tx *db.Tx) error { return tx.LearnDigestZone(ctx, zone.String(), person.User) })
}

// QueueDue is the job that queues the digest of each person whose hour has come
// on a day that has had none.
func (s *Service) QueueDue(ctx context.Context) error {
	now := s.Store.Now()
	if minute := now.Unix() / 60; s.Mailer.Sender == nil || s.checked.Swap(minute) == minute {
		return nil
	}
	readers, err := s.Store.DigestReaders(ctx)
	for _, reader := range readers {
		if today, isDue := dueDay(reader, now.Time); isDue && err == nil {
			err = s.Store.Write(ctx, func(tx *db.Tx) error { return s.queue(ctx, tx, reader, today) })
		}
	}
	return err
}

// dueDay compares hours on the person's wall clock, so an hour that summer time
// skips counts as passed, and one that it repeats finds the day taken.
func dueDay(reader db.DigestReadersRow, now time.Time) (today string, isDue bool) {
	zone, err := time.LoadLocation(reader.DigestTime.Zone)
	if err != nil {
		zone = time.UTC
	}
	hasPassed := func(t time.Time) bool {
		return t.In(zone).Format(time.DateOnly) == today && int64(t.In(zone).Hour()) >= reader.DigestTime.Hour
	}
	today = now.In(zone).Format(time.DateOnly)
	joinedLater := hasPassed(reader.CreatedAt.Time) && !reader.DigestTime.IsChosen
	return today, hasPassed(now) && today != reader.LastDay && !joinedLater
}

func (s *Service) queue(ctx context.Context, tx *db.Tx, reader db.DigestReadersRow, today string) error {
	since, err := tx.LastDigestBefore(ctx, reader.DigestTime.UserID, tx.Now)
	if err != nil && !db.IsMissing(err) {
		return err
	}
	if tx.Now.Sub(since.Time) > longestPeriod {
		since = tx.Now.Plus(-day)
	}
	id, err := tx.AddDigest(ctx, db.AddDigestParams{UserID: reader.DigestTime.UserID, Day: today, SinceAt: since, UntilAt: tx.Now})
	if db.IsMissing(err) {
		return nil // the clock was set back to a day that had its digest
	} else if err != nil {
		return err
	}
	return outbox.Add(ctx, tx, s.Hub, outbox.Posting{
		Channel: notice.Digest, Kind: kind, Subject: id, To: reader.ContactID.String(), Expires: tx.Now.Plus(life),
	})
}

// Deliver is the outbox.Courier for digests. It sends no empty one.
func (s *Service) Deliver(ctx context.Context, due []outbox.Posting) (outbox.Turn, error) {
	turn := outbox.Turn{Taken: 1}
	to, err := s.Mailer.Notify.Recipient(ctx, due[0])
	if err != nil || !to.IsOn || s.Mailer.Sender == nil {
		return turn, err
	}
	digest, err := s.Store.DigestByID(ctx, due[0].Subject)
	if err != nil {
		return turn, err
	}
	letter, err := s.write(ctx, digest)
	if err != nil || len(letter.Parts) == 0 {
		return turn, err
	}
	return turn, s.Mailer.Notify.Tried(ctx, to, s.Mailer.Send(ctx, to, letter))
}
