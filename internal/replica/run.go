package replica

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"time"
)

const (
	restartPause = 2 * time.Second
	askTimeout   = time.Second
	// lateAfter is how old the last copy may be before replication counts as failing.
	lateAfter = time.Minute
)

// Start runs Litestream, and again whenever it ends. stop makes a last copy,
// unless ctx ends first, and then ends Litestream.
func (r *Replica) Start() (stop func(ctx context.Context)) {
	running, end := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for running.Err() == nil {
			cmd := r.command(running, "replicate")
			cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
			if err := cmd.Run(); running.Err() == nil {
				r.log.Error("Litestream ended and will be started again", "error", err)
			}
			pause(running, restartPause)
		}
	}()
	return func(ctx context.Context) {
		if err := r.copyNow(ctx); err != nil {
			r.log.Error("the latest writes did not reach the replica; they are safe in the data directory", "error", err)
		}
		end()
		<-ended
	}
}

// copyNow tries again while Litestream is still starting.
func (r *Replica) copyNow(ctx context.Context) error {
	request, err := json.Marshal(struct {
		Path string `json:"path"`
		Wait bool   `json:"wait"`
	}{r.database, true})
	if err != nil {
		return err
	}
	for {
		if _, err := r.ask(ctx, http.MethodPost, "/sync", request); err == nil || ctx.Err() != nil {
			return err
		}
		pause(ctx, 50*time.Millisecond)
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// Status is how replication stands. The zero Status is off.
type Status struct {
	IsOn bool
	// CopiedAt is when the replica was last brought up to date. It is zero if
	// that has not happened since Litestream started, or Litestream does not answer.
	CopiedAt time.Time
}

// IsCurrent reports whether the replica keeps up.
func (s Status) IsCurrent() bool { return time.Since(s.CopiedAt) < lateAfter }

// Status asks Litestream. A nil Replica is off.
func (r *Replica) Status(ctx context.Context) Status {
	if r == nil {
		return Status{}
	}
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	var list struct {
		Databases []struct {
			LastSync time.Time `json:"last_sync_at"`
		} `json:"databases"`
	}
	if reply, err := r.ask(ctx, http.MethodGet, "/list", nil); err != nil || json.Unmarshal(reply, &list) != nil || len(list.Databases) == 0 {
		return Status{IsOn: true}
	}
	return Status{IsOn: true, CopiedAt: list.Databases[0].LastSync}
}

// ask makes a request of Litestream's control socket.
func (r *Replica) ask(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://litestream"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	socket := http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", r.socket())
	}}
	reply, err := socket.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	if err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s answered %s", program, bytes.TrimSpace(content))
	}
	return content, err
}
