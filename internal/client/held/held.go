// Package held keeps the part of a held call that never reaches the server, so
// that the person who decides can read it on the agent's machine.
package held

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"belay/internal/api"
	"belay/internal/client/call"
	"belay/internal/client/connection"
	"belay/internal/client/files"
)

// Call is the local copy of a call that waits for a decision.
type Call struct {
	URL         string `json:"url"`
	Dir         string `json:"dir"`
	Fingerprint string `json:"fingerprint"`
	Text        string `json:"text"`
}

// Keep saves what the server is not shown of a call, if anything.
func Keep(c *connection.Connection, approval api.Approval, judged call.Judged, fingerprint string) error {
	text := judged.Hidden()
	if text == "" {
		return nil
	}
	return files.Save(path(c, approval.ID), Call{approval.URL, judged.Dir, fingerprint, text})
}

// Drop removes the copy once its request is settled.
func Drop(c *connection.Connection, id int64) error { return files.Remove(path(c, id)) }

// Sweep removes the copies of requests that were left before a time.
func Sweep(home connection.Home, before time.Time) { files.Sweep(home.Path("held"), before) }

// Find returns the calls held under a request's number: several only if
// several servers use that number.
func Find(home connection.Home, id int64) ([]Call, error) {
	var calls []Call
	for _, name := range files.List(home.Path("held")) {
		if strings.HasPrefix(filepath.Base(name), fmt.Sprintf("%d-", id)) {
			c, err := files.Load[Call](name)
			if err != nil {
				return nil, err
			}
			calls = append(calls, c)
		}
	}
	return calls, nil
}

func path(c *connection.Connection, id int64) string {
	return c.Home.Path("held", fmt.Sprintf("%d-%s.json", id, files.Name(c.URL)))
}
