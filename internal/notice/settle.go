package notice

import (
	"belay/db"
	"belay/internal/live"
	"belay/internal/outbox"
)

// Settle ends the open notices about a subject. They count as read and are no
// longer sent, and chats that have them are shown the outcome, which must be as
// safe to show as a headline.
func (d Desk) Settle(kind Kind, subject db.ID, outcome string) error {
	settled, err := d.tx.SettleNotices(d.ctx, outcome, subject, string(kind))
	if err != nil {
		return err
	}
	for _, id := range settled {
		if err := d.showOutcome(id); err != nil {
			return err
		}
	}
	return nil
}

func (d Desk) showOutcome(id db.ID) error {
	readers, err := d.tx.MarkReadForAll(d.ctx, id)
	if err != nil {
		return err
	}
	for _, reader := range readers {
		d.hub.Announce(d.tx, reader, live.Notices)
	}
	chats, err := d.tx.ChatsShowing(d.ctx, id)
	if err != nil {
		return err
	}
	for _, chat := range chats {
		if err := d.queueOutcome(id, db.Contact{ID: chat.ID, Channel: chat.Channel}); err != nil {
			return err
		}
	}
	return nil
}

// Shown records the message in which a chat has a notice, so that the outcome
// follows. That is at once if it was settled while the message was on its way.
func (d Desk) Shown(id db.ID, chat db.Contact, reference string) error {
	if err := d.tx.AddChatMessage(d.ctx, id, chat.ID, reference); err != nil {
		return err
	}
	row, err := d.tx.NoticeByID(d.ctx, id)
	if err != nil || row.Outcome == "" {
		return err
	}
	return d.queueOutcome(id, chat)
}

func (d Desk) queueOutcome(id db.ID, chat db.Contact) error {
	return d.queue(outbox.Posting{Kind: Outcome, Subject: id, Expires: d.tx.Now.Plus(life)}, chat)
}
