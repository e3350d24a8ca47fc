// Package notice is how an operation tells people something, inside its own
// transaction. Package notify shows and delivers what is told.
package notice

import (
	"cmp"
	"context"
	"slices"
	"time"

	"belay/db"
	"belay/internal/live"
	"belay/internal/outbox"
	"belay/internal/words"
)

// Kind says what a notice is about.
type Kind = outbox.Kind

// The kinds of notice. The comments name their subjects.
const (
	Approval    Kind = "approval"   // the request
	Question    Kind = "question"   // the question
	Assignment  Kind = "assignment" // the task
	Halt        Kind = "halt"       // the task, which is blocked or in review
	Move        Kind = "move"
	PullRequest Kind = "pull-request" // its detail is the link
	Overrun     Kind = "overrun"
	Test        Kind = "test"
	// Outcome is in the outbox only. It brings a chat's message about a notice up to date.
	Outcome Kind = "outcome"
)

// The channels. In the outbox, their recipients are the ids of contacts.
const (
	Email        outbox.Channel = "email"
	Digest       outbox.Channel = "digest"
	Push         outbox.Channel = "push"
	Telegram     outbox.Channel = "telegram"
	Slack        outbox.Channel = "slack"
	SlackChannel outbox.Channel = "slack-channel" // a project's
)

// reach lists where each kind goes, besides its readers' notification centres.
var reach = map[Kind][]outbox.Channel{
	Approval:    {Email, Push, Slack, Telegram, SlackChannel},
	Question:    {Email, Push, Slack, Telegram, SlackChannel},
	Assignment:  {Email, Push, Slack},
	Overrun:     {Email, Push, Slack},
	Halt:        {SlackChannel},
	Move:        {SlackChannel},
	PullRequest: {SlackChannel},
}

const (
	// life is how long delivery is tried, unless the notice expires sooner.
	life = 24 * time.Hour
	// maxDetail is more than any message shows.
	maxDetail = 12_000
)

// Notice is something to tell.
type Notice struct {
	Kind                   Kind
	Project, Task, Subject db.ID
	// Headline says who did what, and is safe to show in a project's Slack channel.
	Headline string
	// Detail is for the readers alone: a command, a question or a reason.
	Detail string
	// Expires may be zero. At Widens, if that is set, the managers become readers too.
	Expires, Widens db.Time
}

// Desk takes the notices of one operation.
type Desk struct {
	ctx context.Context
	tx  *db.Tx
	hub *live.Hub
}

// At returns the desk for the operation that runs in tx.
func At(ctx context.Context, tx *db.Tx, hub *live.Hub) Desk { return Desk{ctx, tx, hub} }

// Tell gives a notice to its readers and the project's Slack channel. With
// neither it writes nothing.
func (d Desk) Tell(n Notice, readers ...db.ID) error {
	channel, err := d.tx.ContactOfProject(d.ctx, n.Project)
	if err != nil && !db.IsMissing(err) {
		return err
	}
	if len(readers) == 0 && !takes(channel, n.Kind) {
		return nil
	}
	posting, err := d.write(n)
	if err != nil {
		return err
	}
	if takes(channel, n.Kind) {
		if err := d.queue(posting, channel); err != nil {
			return err
		}
	}
	return d.addReaders(posting, readers)
}

// Try sends a test to one contact.
func (d Desk) Try(contact db.Contact) error {
	posting, err := d.write(Notice{
		Kind: Test, Headline: "This is a test from Belay", Detail: "Notifications reach you here.", Expires: d.tx.Now.Plus(time.Minute),
	})
	if err != nil {
		return err
	}
	return d.queue(posting, contact)
}

// write stores a notice, and returns its posting, which has no recipient yet.
func (d Desk) write(n Notice) (outbox.Posting, error) {
	expires := cmp.Or(n.Expires, d.tx.Now.Plus(life))
	id, err := d.tx.CreateNotice(d.ctx, db.CreateNoticeParams{
		ProjectID: n.Project, TaskID: n.Task, Kind: string(n.Kind), SubjectID: n.Subject,
		CreatedAt: d.tx.Now, ExpiresAt: expires, WidensAt: n.Widens,
		Headline: n.Headline, Detail: words.Clip(n.Detail, maxDetail),
	})
	return outbox.Posting{Kind: n.Kind, Subject: id, Expires: expires}, err
}

func takes(contact db.Contact, kind Kind) bool {
	return contact.IsOn && slices.Contains(reach[kind], outbox.Channel(contact.Channel))
}

func (d Desk) queue(posting outbox.Posting, contact db.Contact) error {
	posting.Channel, posting.To = outbox.Channel(contact.Channel), contact.ID.String()
	return outbox.Add(d.ctx, d.tx, d.hub, posting)
}
