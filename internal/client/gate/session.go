package gate

import (
	"context"
	"errors"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/checkpoint"
	"belay/internal/client/connection"
	"belay/internal/client/conversation"
	"belay/internal/client/files"
	"belay/internal/client/held"
	"belay/internal/client/remote"
	"belay/internal/client/shipper"
)

const (
	refreshTimeout = 2 * time.Second
	// lastDelivery fits in the 1.5 s that Claude Code gives a session's last hook.
	lastDelivery = time.Second
	// leftoverLife is longer than any request for approval can stay open.
	leftoverLife = 48 * time.Hour
)

func (g Gate) start(ctx context.Context, c *connection.Connection) error {
	before := time.Now().Add(-leftoverLife)
	files.Sweep(c.Path(runningDir), before)
	files.Sweep(c.Path(holdsDir), before)
	held.Sweep(c.Home, before)
	conversation.Sweep(c, before)
	checkpoint.In(c.Home).Tidy()

	return errors.Join(ExplainOutage(Refresh(ctx, c)), g.Wake(c))
}

// catchUp fetches what changed while no background process held the stream,
// which happens once after an idle spell. If the server is away, the profile on
// this machine stands.
func (g Gate) catchUp(ctx context.Context, c *connection.Connection) {
	if !shipper.Running(c) {
		_ = Refresh(ctx, c)
		_ = g.Wake(c)
	}
}

// Refresh fetches the profile, without keeping anyone waiting long.
func Refresh(ctx context.Context, c *connection.Connection) error {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	return c.Refresh(ctx)
}

// end gives the last events a moment to arrive, since a CI job or a container
// may end with the session and take the background process with it.
func (g Gate) end(ctx context.Context, c *connection.Connection, event adapter.Event) error {
	ctx, cancel := context.WithTimeout(ctx, lastDelivery)
	defer cancel()
	g.deliverUsage(ctx, c)
	for c.Spool().Bytes() > 0 && shipper.Running(c) && shipper.Trouble(c) == "" {
		if !remote.Pause(ctx, 20*time.Millisecond) {
			break
		}
	}
	if g.attempt != nil {
		return nil // its task is the runner's until that has left it
	}
	return conversation.Untie(c, event.Session)
}
