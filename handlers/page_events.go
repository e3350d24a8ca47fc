package handlers

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/live"
)

// pageEventGap folds a burst of changes into few events.
const pageEventGap = 100 * time.Millisecond

var errRightsChanged = errors.New("the person's projects changed")

// pageEvents tells an open page which topics changed: all of them in the
// project that it shows, and in the person's others those that can need them.
func (s *Server) pageEvents(c *fiber.Ctx, who *visitor) error {
	// Only a browser with a script comes here, and by now that has told its zone.
	if err := s.Digest.LearnZone(c.UserContext(), who.Actor(), readerZone(c)); err != nil {
		s.Log.Warn("cannot store a time zone", "error", err)
	}
	var keys []live.Key
	for _, topic := range []live.Topic{live.People, live.Notices, live.Contacts} {
		keys = append(keys, live.Key{Of: who.User.ID, Topic: topic})
	}
	for _, in := range who.projects {
		topics := []live.Topic{live.Tasks, live.Questions, live.Approvals}
		if in.Project.ID == parseID(c.Query("project")) {
			topics = append(topics, live.Feed, live.Commands, live.Agents, live.Documents, live.Costs, live.Rules)
		}
		for _, topic := range topics {
			keys = append(keys, live.Key{Of: in.Project.ID, Topic: topic})
		}
	}
	ctx, sessionSecret, greeted := c.UserContext(), s.secretCookie(c, sessionCookie), false
	return s.stream(c, keys, func(events eventStream, topics []live.Topic) error {
		if !greeted {
			greeted = true
			return events.send("ready", "")
		}
		if len(topics) == 0 {
			return errors.Join(events.send("alive", ""), s.checkRights(ctx, sessionSecret, who.projects))
		}
		names := make([]string, len(topics))
		for i, topic := range topics {
			names[i] = string(topic)
		}
		if err := events.send("changed", strings.Join(names, " ")); err != nil {
			return err
		}
		if slices.Contains(topics, live.People) {
			return s.checkRights(ctx, sessionSecret, who.projects)
		}
		time.Sleep(pageEventGap)
		return nil
	})
}

// checkRights ends a stream whose session is over or whose projects changed.
// The browser then connects again, with the rights that it has now.
func (s *Server) checkRights(ctx context.Context, sessionSecret string, before []access.Scope) error {
	session, err := s.Accounts.Session(ctx, sessionSecret)
	if err != nil {
		return err
	}
	now, err := access.Projects(ctx, s.Store.Queries, session.Actor())
	if err == nil && !slices.EqualFunc(before, now, func(a, b access.Scope) bool { return a.Project.ID == b.Project.ID }) {
		return errRightsChanged
	}
	return err
}
