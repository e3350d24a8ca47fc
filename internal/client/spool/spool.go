// Package spool queues command log events on disk until the server has them.
//
// Writers append lines of JSON to one open file. That file is sealed, by a
// rename, when it is large or when its turn to be delivered has come.
package spool

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"belay/internal/api"
	"belay/internal/client/files"
)

// Ceiling is how many bytes of undelivered events are kept. Later events are
// only counted.
const Ceiling = 256 << 20

const (
	segmentBytes  = 1 << 20
	maxEventBytes = 1 << 20
	lockTimeout   = 5 * time.Second

	openName     = "open"
	overflowName = "overflow"
	sealedSuffix = ".jsonl"
)

// Spool is a queue that any number of processes may append to.
type Spool struct {
	dir                   string
	ceiling, segmentBytes int64
}

// At returns the spool in dir.
func At(dir string) Spool { return Spool{dir: dir, ceiling: Ceiling, segmentBytes: segmentBytes} }

// Append queues an event. One that is too large, or that finds the spool full,
// becomes a count of lost events instead.
func (s Spool) Append(event api.Event) error {
	line, err := json.Marshal(event)
	if err == nil && (len(line) > maxEventBytes || utf8.RuneCountInString(event.Command) > api.MaxCommandLength) {
		line, err = json.Marshal(lost(event, "The call was too long to record"))
	}
	if err != nil {
		return err
	}
	return s.locked(func() error {
		if size(s.path(openName)) >= s.segmentBytes {
			if s.Bytes() >= s.ceiling {
				return s.countOverflow(event.At)
			}
			if err := s.seal(); err != nil {
				return err
			}
		}
		return files.AppendLine(s.path(openName), string(line))
	})
}

// lost returns the event that stands in the log for one that cannot be recorded.
func lost(event api.Event, reason string) api.Event {
	return api.Event{ID: files.Name("lost", event.ID), At: event.At, Lost: max(event.Lost, 1), Reason: reason}
}

// Bytes returns the size of what is waiting.
func (s Spool) Bytes() int64 {
	total := size(s.path(openName)) + size(s.path(overflowName))
	for _, segment := range s.sealed() {
		total += size(segment)
	}
	return total
}

// countOverflow keeps one event that counts all that found the spool full.
func (s Spool) countOverflow(at time.Time) error {
	count, err := files.Load[api.Event](s.path(overflowName))
	if err != nil {
		count = api.Event{ID: rand.Text(), At: at, Reason: "The spool on the agent's machine was full"}
	}
	count.Lost++
	return files.Save(s.path(overflowName), count)
}

// seal closes the open files to writers. The caller holds the lock.
func (s Spool) seal() error {
	// Names keep the order of sealing even if the clock is set back.
	next := time.Now().UnixNano()
	if sealed := s.sealed(); len(sealed) > 0 {
		var last int64
		_, _ = fmt.Sscanf(filepath.Base(sealed[len(sealed)-1]), "%d", &last) // a stray name counts as 0
		next = max(next, last+1)
	}
	for i, name := range []string{openName, overflowName} {
		err := os.Rename(s.path(name), s.path(fmt.Sprintf("%020d%s", next+int64(i), sealedSuffix)))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// sealed lists the sealed files, oldest first.
func (s Spool) sealed() []string {
	return slices.DeleteFunc(files.List(s.dir), func(path string) bool { return filepath.Ext(path) != sealedSuffix })
}

func (s Spool) locked(change func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(s.path("lock"))
	defer lock.Close()
	err := files.InDir(s.dir, func() error {
		_, err := lock.TryLockContext(ctx, time.Millisecond)
		return err
	})
	if err != nil {
		return fmt.Errorf("lock the spool: %w", err)
	}
	return change()
}

func (s Spool) path(name string) string { return filepath.Join(s.dir, name) }

func size(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}
