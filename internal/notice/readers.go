package notice

import (
	"belay/db"
	"belay/internal/live"
	"belay/internal/outbox"
)

func (d Desk) addReaders(posting outbox.Posting, readers []db.ID) error {
	for _, reader := range readers {
		if err := d.addReader(posting, reader); err != nil {
			return err
		}
	}
	return nil
}

// addReader tells nobody twice.
func (d Desk) addReader(posting outbox.Posting, reader db.ID) error {
	added, err := d.tx.AddReader(d.ctx, reader, posting.Subject)
	if err != nil || added == 0 {
		return err
	}
	d.hub.Announce(d.tx, reader, live.Notices)
	contacts, err := d.tx.ContactsOfUser(d.ctx, reader)
	if err != nil {
		return err
	}
	for _, contact := range contacts {
		if !takes(contact, posting.Kind) {
			continue
		}
		if err := d.queue(posting, contact); err != nil {
			return err
		}
	}
	return nil
}

// Leads returns a project's admins, and its managers or, if it has none, the admins again.
func (d Desk) Leads(project db.ID) (admins, managers []db.ID, err error) {
	people, err := d.tx.ProjectRights(d.ctx, project)
	for _, person := range people {
		if person.IsAdmin {
			admins = append(admins, person.UserID)
		}
		if person.IsManager {
			managers = append(managers, person.UserID)
		}
	}
	if len(managers) == 0 {
		managers = admins
	}
	return admins, managers, err
}

// WidenDue gives the managers the notices that have waited long enough for others.
func (d Desk) WidenDue() error {
	due, err := d.tx.NoticesToWiden(d.ctx, d.tx.Now)
	if err != nil {
		return err
	}
	for _, row := range due {
		_, managers, err := d.Leads(row.ProjectID)
		if err != nil {
			return err
		}
		if err := d.addReaders(outbox.Posting{Kind: Kind(row.Kind), Subject: row.ID, Expires: row.ExpiresAt}, managers); err != nil {
			return err
		}
	}
	return nil
}
