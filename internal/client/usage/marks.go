// Package usage reads how many tokens an agent program used, from the program's
// own transcripts, and sends the numbers.
//
// The hook only leaves marks: which transcript a session writes, and which task
// it holds from when. Other processes read on from where the last one stopped.
// They need no lock, since the server counts a repeated reply once.
package usage

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/files"
)

// The files in a session's folder.
const (
	marksFile = "marks"
	// ownTranscript is for a program that hands its records to the hook.
	ownTranscript = "transcript"
	progressFile  = "progress"
)

// mark is a change in a session.
type mark struct {
	At         time.Time `json:"at"`
	Session    string    `json:"session"`
	Transcript string    `json:"transcript,omitempty"`
	Task       string    `json:"task,omitempty"`
	// IsPaused is true while the program holds a task and waits at its own prompt.
	IsPaused bool `json:"paused,omitempty"`
	// Set names the program's billing variables that have a value. Only the hook is sure to see its environment.
	Set []string `json:"set,omitempty"`
}

// root outlives a change of token, as the spool does.
func root(c *connection.Connection) string { return c.Home.Path("usage", files.Name(c.SpoolID)) }

// Note is the hook's part: it marks what changed with an event, after which the session holds task.
func (m Meter) Note(event adapter.Event, task string, now time.Time) error {
	program, counts := m.Program.(adapter.Counting)
	if !counts || event.Session == "" {
		return nil
	}
	dir := filepath.Join(root(m.Connection), files.Name(event.Session))
	if event.Record != "" {
		if err := files.AppendLine(filepath.Join(dir, ownTranscript), event.Record); err != nil {
			return err
		}
	}
	path := filepath.Join(dir, marksFile)
	isIdle := event.Moment == adapter.TurnEnd || event.Moment == adapter.SessionEnd
	present := mark{At: now, Session: event.Session, Transcript: event.Transcript, Task: task, IsPaused: isIdle && task != ""}
	if text := files.Text(path); text != "" {
		earlier := marksIn(text[strings.LastIndexByte(text, '\n')+1:])
		// Sub-agents take turns, and each transcript needs naming only once.
		if name, _ := json.Marshal(event.Transcript); strings.Contains(text, string(name)) {
			present.Transcript = ""
		}
		isSame := len(earlier) == 1 && earlier[0].Task == task && earlier[0].IsPaused == present.IsPaused && present.Transcript == ""
		// A record may arrive after the end of its turn, and changes nothing.
		if event.Record != "" || isSame && event.Moment != adapter.SessionStart {
			return os.Chtimes(path, now, now) // which shows the session as active
		}
	}
	present.Set = slices.DeleteFunc(program.BillingVariables(), func(name string) bool { return os.Getenv(name) == "" })
	line, err := json.Marshal(present)
	if err != nil {
		return err
	}
	return files.AppendLine(path, string(line))
}

// timeline is a session's marks, oldest first.
type timeline []mark

func marksIn(text string) (marks timeline) {
	for line := range strings.Lines(text) {
		var m mark
		if json.Unmarshal([]byte(line), &m) == nil {
			marks = append(marks, m)
		}
	}
	return marks
}

// taskAt returns the task that was held at a time. Before the first mark, that is the first mark's.
func (t timeline) taskAt(at time.Time) string {
	for _, m := range slices.Backward(t) {
		// Transcripts keep whole milliseconds.
		if !m.At.Truncate(time.Millisecond).After(at) {
			return m.Task
		}
	}
	return t[0].Task
}

// pausesFrom returns the pauses that began or ended with a mark from the nth on.
func (t timeline) pausesFrom(n int) (pauses []api.Pause) {
	for i := max(n-1, 0); i < len(t) && n < len(t); i++ {
		if t[i].IsPaused {
			pause := api.Pause{Task: t[i].Task, Since: t[i].At}
			if i+1 < len(t) {
				pause.Until = t[i+1].At
			}
			pauses = append(pauses, pause)
		}
	}
	return pauses
}
