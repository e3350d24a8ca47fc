package handlers

import (
	"bufio"
	"fmt"
	"time"

	"github.com/gofiber/fiber/v2"

	"belay/internal/api"
	"belay/internal/live"
)

// eventStream is an open response of server-sent events.
type eventStream struct {
	out *bufio.Writer
}

// send writes an event whose data is one line. It fails when the reader has left.
func (e eventStream) send(name, data string) error {
	if _, err := fmt.Fprintf(e.out, "event: %s\ndata: %s\n\n", name, data); err != nil {
		return err
	}
	return e.out.Flush()
}

// stream keeps a response open. It calls update at once with no topics, then
// with those that changed, and with none again at each heartbeat, until update
// fails, the reader leaves or the server stops. update runs after the handler
// has returned, so it must not touch c.
func (s *Server) stream(c *fiber.Ctx, keys []live.Key, update func(eventStream, []live.Topic) error) error {
	c.Set(fiber.HeaderContentType, "text/event-stream")
	c.Set("X-Accel-Buffering", "no")
	c.Context().SetBodyStreamWriter(func(out *bufio.Writer) {
		listener := s.Hub.Listen(keys...)
		defer listener.Close()
		heartbeat := time.NewTicker(api.Heartbeat)
		defer heartbeat.Stop()
		for update(eventStream{out}, listener.Take()) == nil {
			select {
			case <-listener.Changed():
			case <-heartbeat.C:
				// Only a failed write shows that the reader has left.
				if _, err := out.WriteString(":\n\n"); err != nil || out.Flush() != nil {
					return
				}
			case <-s.Hub.Closed():
				return
			}
		}
	})
	return nil
}
