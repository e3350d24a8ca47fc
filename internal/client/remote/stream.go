package remote

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"belay/internal/api"
)

// deadAfter tells a broken connection from a quiet one.
const deadAfter = 2 * api.Heartbeat

// Follow calls changed with the agent's identity, now and at every change. It
// returns why the stream ended.
func (c *Client) Follow(ctx context.Context, changed func(api.Identity) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(deadAfter, cancel)
	defer silence.Stop()

	body, err := c.open(ctx, request{method: http.MethodGet, path: "/agent/stream"})
	if err != nil {
		return err
	}
	defer body.Close()

	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxReplyBytes)
	var event, data string
	for lines.Scan() {
		silence.Reset(deadAfter)
		switch field, value, _ := strings.Cut(lines.Text(), ":"); {
		case field == "event":
			event = strings.TrimSpace(value)
		case field == "data":
			data += value + "\n"
		case lines.Text() == "":
			if err := c.dispatch(event, []byte(data), changed); err != nil {
				return err
			}
			event, data = "", ""
		}
	}
	return c.unreachable(cmp.Or(lines.Err(), io.EOF))
}

func (c *Client) dispatch(event string, data []byte, changed func(api.Identity) error) error {
	switch event {
	case api.IdentityEvent:
		var identity api.Identity
		if err := json.Unmarshal(data, &identity); err != nil {
			return fmt.Errorf("read the stream of %s: %w", c.address, err)
		}
		return changed(identity)
	case api.RevokedEvent:
		return c.revoked()
	}
	return nil
}
