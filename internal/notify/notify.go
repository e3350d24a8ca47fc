// Package notify shows notices in the notification centre, keeps each person's
// contacts, and delivers to them. Each channel is a package below this one.
package notify

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"belay/db"
	"belay/internal/live"
	"belay/internal/notice"
	"belay/internal/outbox"
)

// kept is how long the notification centre keeps a notice.
const kept = 90 * 24 * time.Hour

// Service is the package's operations.
type Service struct {
	Store *db.Store
	Hub   *live.Hub
	Log   *slog.Logger
	// URL is the server's public address, with no slash at its end.
	URL string
	// Routes holds the channels that this server is set up for.
	Routes map[outbox.Channel]Route

	mu       sync.Mutex
	codes    map[codeHolder]Code
	troubles map[outbox.Channel]string
}

// Offers reports whether this server is set up for a channel.
func (s *Service) Offers(channel outbox.Channel) bool {
	_, ok := s.Routes[channel]
	return ok
}

// Tend is the job that brings in the managers where an approval has waited for
// half its time, and forgets old notices.
func (s *Service) Tend(ctx context.Context) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		if err := notice.At(ctx, tx, s.Hub).WidenDue(); err != nil {
			return err
		}
		return tx.ForgetNotices(ctx, tx.Now.Plus(-kept))
	})
}
