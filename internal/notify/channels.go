package notify

import (
	"context"
	"regexp"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/notice"
	"belay/internal/words"
)

var (
	channelID   = regexp.MustCompile(`^[CG][A-Z0-9]*[0-9][A-Z0-9]*$`)
	channelName = regexp.MustCompile(`^[\p{L}\p{M}\p{N}_.-]+$`)
)

const maxChannelName = 80

// ProjectChannel is a project that a person leads, with its Slack channel if it has one.
type ProjectChannel struct {
	In access.Scope
	db.Contact
}

// ProjectChannels returns one for each of the projects that the person leads.
func (s *Service) ProjectChannels(ctx context.Context, projects []access.Scope) (channels []ProjectChannel, err error) {
	for _, in := range projects {
		if !in.Leads || !s.Offers(notice.SlackChannel) {
			continue
		}
		contact, err := s.Store.ContactOfProject(ctx, in.Project.ID)
		if err != nil && !db.IsMissing(err) {
			return nil, err
		}
		channels = append(channels, ProjectChannel{in, contact})
	}
	return channels, nil
}

// SetChannel names a project's Slack channel and sends a test there. An empty name removes it.
func (s *Service) SetChannel(ctx context.Context, in access.Scope, typed string) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		if err := in.RequireLead("name the project's Slack channel"); err != nil {
			return err
		}
		name, err := cleanChannel(typed)
		if err != nil {
			return err
		}
		if name == "" {
			return removeChannel(ctx, tx, in)
		}
		if err := tx.PutContact(ctx, db.PutContactParams{ProjectID: in.Project.ID, Channel: string(notice.SlackChannel), Address: name}); err != nil {
			return err
		}
		contact, err := tx.ContactOfProject(ctx, in.Project.ID)
		if err != nil {
			return err
		}
		if err := s.test(ctx, tx, in.Actor, contact); err != nil {
			return err
		}
		return feed.ProjectActivity(ctx, tx, in, "set the Slack channel to "+name)
	})
}

func removeChannel(ctx context.Context, tx *db.Tx, in access.Scope) error {
	contact, err := tx.ContactOfProject(ctx, in.Project.ID)
	if db.IsMissing(err) {
		return nil
	} else if err != nil {
		return err
	}
	if err := tx.DeleteContact(ctx, contact.ID); err != nil {
		return err
	}
	return feed.ProjectActivity(ctx, tx, in, "removed the Slack channel "+contact.Address)
}

// cleanChannel returns a channel's id as it is, or its name after a #.
func cleanChannel(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	name := strings.ToLower(strings.TrimPrefix(typed, "#"))
	switch {
	case typed == "" || (channelID.MatchString(typed) && len(typed) >= 9 && len(typed) <= 20):
		return typed, nil
	case channelName.MatchString(name) && words.Length(name) <= maxChannelName:
		return "#" + name, nil
	}
	return "", api.Invalidf("channel", "A Slack channel is a name like #shop-agents, or an id like C0123456789.")
}
