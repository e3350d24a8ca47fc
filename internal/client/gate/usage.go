package gate

import (
	"context"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/conversation"
	"belay/internal/client/shipper"
	"belay/internal/client/usage"
)

// noteUsage leaves the marks by which other processes count tokens. No call is refused for want of them.
func (g Gate) noteUsage(c *connection.Connection, event adapter.Event) {
	_ = usage.Meter{Connection: c, Program: g.Program}.Note(event, conversation.Task(c, event.Session), time.Now())
}

// deliverUsage sends a session's last replies. What fails is left to the background process.
func (g Gate) deliverUsage(ctx context.Context, c *connection.Connection) {
	if shipper.Trouble(c) != "" {
		return
	}
	if client, err := c.Dial(); err == nil {
		_ = usage.Meter{Connection: c, Program: g.Program, Send: client.RecordUsage}.Deliver(ctx)
	}
}
