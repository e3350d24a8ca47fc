// Package accounts holds the rules for people, organisations, projects, agents,
// and the sessions and tokens that they come in with.
package accounts

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"belay/db"
	"belay/internal/approvals"
	"belay/internal/live"
	"belay/internal/work"
)

const maxName = 80

// Service is the package's operations.
type Service struct {
	Store     *db.Store
	Hub       *live.Hub
	Work      *work.Service
	Approvals *approvals.Service
	// URL is the server's public address, with no slash at its end.
	URL string
	// OpenSignUp lets anyone make an account and an organisation.
	OpenSignUp bool
	// HasMailServer is false when mail goes to the console.
	HasMailServer bool

	// welcomeHash belongs to the first-run link. It lives only in memory.
	welcomeHash []byte
	sweptHour   atomic.Int64
}

// Sweep is the job that deletes, once an hour, whatever has expired.
func (s *Service) Sweep(ctx context.Context) error {
	hour := s.Store.Now().Unix() / int64(time.Hour.Seconds())
	if s.sweptHour.Swap(hour) == hour {
		return nil
	}
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		return errors.Join(tx.SweepSessions(ctx, tx.Now), tx.SweepSetupLinks(ctx, tx.Now), tx.SweepSignIns(ctx, tx.Now),
			tx.SweepTallies(ctx, tx.Now), tx.SweepPostings(ctx, tx.Now))
	})
}
