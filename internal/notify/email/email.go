// Package email sends notices and digests as mail.
package email

import (
	"context"
	"fmt"
	"time"

	"belay/db"
	"belay/internal/mail"
	"belay/internal/notice"
	"belay/internal/notify"
	"belay/internal/outbox"
)

const (
	maxDetail = 1500
	maxBrief  = 200
)

// Mailer sends letters to mail contacts.
type Mailer struct {
	Notify *notify.Service
	Sender mail.Sender
}

// Route folds a long burst into one mail a minute.
func (m Mailer) Route() notify.Route {
	return notify.Route{Send: m.sendItems, LongestRest: time.Minute}
}

// Send adds the links by which the reader stops or changes such mail.
func (m Mailer) Send(ctx context.Context, to db.Contact, letter mail.Letter) (err error) {
	letter.Settings = m.Notify.URL + notify.SettingsPath
	if letter.Unsubscribe, err = m.Notify.UnsubscribeURL(ctx, to.ID); err != nil {
		return err
	}
	return outbox.SendMail(ctx, m.Sender, to.Address, letter)
}

func (m Mailer) sendItems(ctx context.Context, to db.Contact, items []notify.Item) (string, error) {
	if len(items) == 1 {
		return "", m.Send(ctx, to, m.letterAbout(items[0]))
	}
	list := mail.List{More: m.Notify.URL + "/notifications"}
	for _, item := range items {
		list.Entries = append(list.Entries, mail.Entry{
			Title: item.Summary(), URL: m.Notify.URL + item.Path(), Note: notify.Excerpt(item.Detail, maxBrief), IsCode: item.Is(notice.Approval),
		})
	}
	subject := fmt.Sprintf("%d things need you in Belay", len(items))
	return "", m.Send(ctx, to, mail.Letter{Subject: subject, Heading: subject, Parts: []mail.Part{{Lists: []mail.List{list}}}})
}

func (m Mailer) letterAbout(item notify.Item) mail.Letter {
	letter := mail.Letter{
		Subject: item.Summary(), Heading: notify.Excerpt(item.Headline, maxBrief), Lead: notify.Excerpt(item.Place(), maxBrief),
		Quote: notify.Excerpt(item.Detail, maxDetail), Action: "Open in Belay", URL: m.Notify.URL + item.Path(),
	}
	switch {
	case item.Is(notice.Approval):
		letter.IsCode, letter.Action = true, "Review and decide"
	case item.Is(notice.Question):
		letter.Action = "Answer"
	}
	return letter
}
