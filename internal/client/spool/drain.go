package spool

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"belay/internal/api"
	"belay/internal/client/files"
	"belay/internal/client/remote"
)

// batchBytes leaves room under api.MaxBodyBytes for one more event of any size.
const batchBytes = api.MaxBodyBytes / 2

// Send records a batch on the server, which records a repeated event once.
type Send func([]api.Event) error

// Drain sends events, oldest first, until the spool is empty or send fails.
// An event leaves the spool only after the server acknowledged it.
func (s Spool) Drain(send Send) error {
	for s.Bytes() > 0 {
		// Sealing only when nothing older waits keeps an outage from leaving a
		// tiny file at every try.
		if len(s.sealed()) == 0 {
			if err := s.locked(s.seal); err != nil {
				return err
			}
		}
		for _, segment := range s.sealed() {
			if err := drainSegment(segment, send); err != nil {
				return err
			}
		}
	}
	return nil
}

func drainSegment(path string, send Send) error {
	all, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // another process delivered it
	}
	if err != nil {
		return err
	}
	for waiting := all; len(waiting) > 0; {
		batch, rest := cutBatch(filepath.Base(path), waiting)
		if err := deliver(batch, send); err != nil {
			if len(waiting) == len(all) {
				return err
			}
			// Starting over could use up a rate limit on repeats, for ever.
			return errors.Join(err, files.Replace(path, waiting, files.Private))
		}
		waiting = rest
	}
	return files.Remove(path)
}

// cutBatch reads as many events as one request can carry.
func cutBatch(segment string, data []byte) (batch []api.Event, rest []byte) {
	for rest = data; len(rest) > 0 && len(batch) < api.MaxEvents && len(data)-len(rest) < batchBytes; {
		var line []byte
		if line, rest, _ = bytes.Cut(rest, []byte{'\n'}); len(line) == 0 {
			continue
		}
		var event api.Event
		if len(line) > maxEventBytes || json.Unmarshal(line, &event) != nil || event.ID == "" {
			// The distance from the end gives the line the same id at every try.
			damaged := api.Event{ID: segment + strconv.Itoa(len(rest)), At: time.Now()}
			event = lost(damaged, "The event was damaged on the agent's machine")
		}
		batch = append(batch, event)
	}
	return batch, rest
}

// deliver halves a batch that is refused whole, down to the event at fault, and
// sends a count in its place. If even that is refused, the fault is not the
// event's and it stays in the spool.
func deliver(batch []api.Event, send Send) error {
	if len(batch) == 0 {
		return nil
	}
	err := send(batch)
	if code := remote.Code(err); code != api.Invalid && code != api.TooLarge {
		return err
	}
	if len(batch) == 1 {
		batch[0].At = time.Now()
		return send([]api.Event{lost(batch[0], "The server refused the event")})
	}
	half := len(batch) / 2
	if err := deliver(batch[:half], send); err != nil {
		return err
	}
	return deliver(batch[half:], send)
}
