package notify

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/outbox"
)

// Report records how the connection to a chat app stands; nil is well. Only changes are logged.
func (s *Service) Report(channel outbox.Channel, trouble error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.troubles == nil {
		s.troubles = map[outbox.Channel]string{}
	}
	if trouble == nil {
		delete(s.troubles, channel)
	} else if s.troubles[channel] != trouble.Error() {
		s.troubles[channel] = trouble.Error()
		s.Log.Warn("cannot listen to a chat app", "channel", channel, "error", trouble)
	}
}

// Standing is how one channel stands on this server.
type Standing struct {
	IsOffered bool
	// Trouble says why Belay hears nothing from a chat app, if it does not.
	Trouble string
}

// Standing returns a channel's.
func (s *Service) Standing(channel outbox.Channel) Standing {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Standing{s.Offers(channel), s.troubles[channel]}
}

// Health is what an admin can see of delivery.
type Health struct {
	Standing func(outbox.Channel) Standing
	// Failing are the organisation's contacts whose last message failed.
	Failing []db.FailingContactsRow
}

// Health returns how delivery to an organisation stands. It is for admins.
func (s *Service) Health(ctx context.Context, in access.OrgScope) (Health, error) {
	if err := in.RequireAdmin("see how the server stands"); err != nil {
		return Health{}, err
	}
	failing, err := s.Store.FailingContacts(ctx, in.Org.ID)
	return Health{s.Standing, failing}, err
}
