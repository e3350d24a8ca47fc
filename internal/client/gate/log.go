package gate

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/call"
	"belay/internal/client/checkpoint"
	"belay/internal/client/connection"
	"belay/internal/client/conversation"
	"belay/internal/client/files"
	"belay/internal/guard"
	"belay/internal/redact"
)

// runningDir holds a file for each logged call that has not ended, by which the
// hook that sees the ending finds the call's event.
const runningDir = "running"

// entry is a call in the log.
type entry struct {
	connection *connection.Connection
	key        call.Key
	id, task   string
	// runningPath is the call's file in runningDir.
	runningPath string
}

func (g Gate) record(c *connection.Connection, event adapter.Event, judged call.Judged, task string) (entry, error) {
	key, err := c.Home.FingerprintKey()
	if err != nil {
		return entry{}, err
	}
	e := entry{connection: c, key: key, id: newEventID(), task: task, runningPath: runningPath(c, event.Session, event.CallID)}
	logged := api.Event{ID: e.id, Call: judged.Shown(key), Verdict: judged.Verdict, Rule: judged.Rule, Task: task}
	if judged.Verdict != guard.Allow {
		logged.Reason = judged.Reason
	}
	return e, g.append(c, logged)
}

func (e entry) awaitEnding() error { return files.Put(e.runningPath, e.id+" "+e.task) }

func (g Gate) after(c *connection.Connection, event adapter.Event) error {
	if event.Own {
		return errors.Join(conversation.CallEnds(c, event.Session, event.CallID), conversation.Tie(c, event.Session, event.OwnReply))
	}
	var err error
	for _, ending := range event.Endings {
		path := runningPath(c, event.Session, ending.CallID)
		id, task, logged := strings.Cut(files.Text(path), " ")
		if !logged {
			continue
		}
		err = errors.Join(err, g.append(c, api.Event{Of: id, Task: task, Outcome: ending.Outcome, ExitCode: ending.ExitCode}))
		err = errors.Join(err, checkpoint.In(c.Home).Seal(id))
		if ending.Outcome != api.Background {
			err = errors.Join(err, files.Remove(path))
		}
	}
	return err
}

func (g Gate) append(c *connection.Connection, event api.Event) error {
	event.ID, event.At, event.Reason = cmp.Or(event.ID, newEventID()), time.Now().UTC(), redact.Text(event.Reason)
	if err := c.Spool().Append(event); err != nil {
		return fmt.Errorf("the command log cannot be written: %w", err)
	}
	// The event is safe in the spool, and the next call tries to start it again.
	_ = g.Wake(c)
	return nil
}

// newEventID sorts by time, which keeps the server's index of ids compact.
func newEventID() string { return fmt.Sprintf("%011x-%.16s", time.Now().UnixMilli(), rand.Text()) }

func runningPath(c *connection.Connection, session, callID string) string {
	return filepath.Join(c.Path(runningDir), files.Name(session, callID))
}
