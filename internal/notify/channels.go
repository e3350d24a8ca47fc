package notify

import (
	"context"
	"slices"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/feed"
	"belay/internal/live"
	"belay/internal/notice"
)

// ProjectChannel is how a project stands with Slack. Contact is empty if it has no channel.
type ProjectChannel struct {
	db.Contact
	IsOffered bool
	// Command is what to type in a channel to make it the project's.
	Command string
}

// handle names a project in a chat: acme/shop.
func handle(in access.Scope) string { return in.OrgSlug + "/" + strings.ToLower(in.Project.Prefix) }

// Channel returns a project's.
func (s *Service) Channel(ctx context.Context, in access.Scope) (ProjectChannel, error) {
	contact, err := s.Store.ContactOfProject(ctx, in.Project.ID)
	if err != nil && !db.IsMissing(err) {
		return ProjectChannel{}, err
	}
	return ProjectChannel{contact, s.Offers(notice.SlackChannel), "/belay channel " + handle(in)}, nil
}

// SetChannel gives the Slack channel that the speaker is writing in to the
// project with that handle, and sends a test there. All organisations share one
// workspace, so a channel is never taken by name: writing in it is the proof
// that the person belongs there.
func (s *Service) SetChannel(ctx context.Context, speaker Speaker, project string, channel Chat) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		projects, err := access.Projects(ctx, tx.Queries, speaker.Actor)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(projects, func(in access.Scope) bool { return strings.EqualFold(handle(in), project) })
		if i < 0 {
			return access.ErrNoProject
		}
		in := projects[i]
		if err := in.RequireLead("set the project's Slack channel"); err != nil {
			return err
		}
		label := Excerpt(channel.Label, maxPhrase)
		if err := tx.PutContact(ctx, db.PutContactParams{
			ProjectID: in.Project.ID, Channel: string(notice.SlackChannel), Address: channel.Address, Label: label,
		}); err != nil {
			return err
		}
		contact, err := tx.ContactOfProject(ctx, in.Project.ID)
		if err != nil {
			return err
		}
		if err := s.test(ctx, tx, in.Actor, contact); err != nil {
			return err
		}
		s.Hub.Announce(tx, in.User, live.Contacts)
		return feed.ProjectActivity(ctx, tx, in, "set the Slack channel to "+label)
	})
}

// RemoveChannel leaves the project with no Slack channel.
func (s *Service) RemoveChannel(ctx context.Context, in access.Scope) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		if err := in.RequireLead("remove the project's Slack channel"); err != nil {
			return err
		}
		contact, err := tx.ContactOfProject(ctx, in.Project.ID)
		if db.IsMissing(err) {
			return nil
		} else if err != nil {
			return err
		}
		if err := tx.DeleteContact(ctx, contact.ID); err != nil {
			return err
		}
		return feed.ProjectActivity(ctx, tx, in, "removed the Slack channel "+contact.Label)
	})
}
