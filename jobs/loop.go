// Package jobs is the server's one background loop.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

const interval = time.Second

// Job does whatever is due by the store's clock. It must return promptly, since
// the jobs take turns.
type Job struct {
	Name string
	Run  func(ctx context.Context) error
}

// Loop is the jobs, in the order in which they run.
type Loop []Job

// Tick runs every job once. One that fails does not stop the others.
func (l Loop) Tick(ctx context.Context) error {
	var failures []error
	for _, job := range l {
		if err := job.Run(ctx); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", job.Name, err))
		}
	}
	return errors.Join(failures...)
}

// Run ticks every second until ctx ends.
func (l Loop) Run(ctx context.Context, log *slog.Logger) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			if err := l.Tick(ctx); err != nil && ctx.Err() == nil {
				log.Error("background job failed", "error", err)
			}
		case <-ctx.Done():
			return
		}
	}
}
