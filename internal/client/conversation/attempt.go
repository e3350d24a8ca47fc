package conversation

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"belay/internal/api"
	"belay/internal/client/connection"
	"belay/internal/client/files"
)

// AttemptVariable gives the hook and the MCP server the id of the attempt that
// their agent program was started for.
const AttemptVariable = "BELAY_ATTEMPT"

const (
	attemptFile = "attempt"
	startedFile = "started"
	journalFile = "journal"
	outcomeFile = "outcome"
)

// Attempt is a conversation that a runner began, and in which it holds the claim.
// The hook and the MCP server leave word for the runner in its files.
type Attempt struct {
	Conversation `json:"-"`
	Task         string
	// Cursor is that of the task as the agent was given it.
	Cursor int64
	// Root is the task's worktree or folder, wherever the agent's shell goes.
	Root string
	// Patience is how long a call is held before the task is parked.
	Patience time.Duration
}

// Outcome is how an agent ended its attempt: one of the two. The runner sends it
// once the work is pushed, so that nobody is handed a branch that is not there yet.
type Outcome struct {
	Report  *api.Report
	Release *api.Release
}

// ErrOver means that an attempt has its outcome already.
var ErrOver = errors.New("this attempt is over, so end your turn now without another call")

// Publish makes a conversation an attempt at a task. It leaves the limits to
// Limit, since they may have changed since the task was claimed.
func (c *Conversation) Publish(task api.Task, root string, patience time.Duration) (*Attempt, error) {
	a := &Attempt{Conversation: *c, Task: task.Key, Cursor: task.Cursor, Root: root, Patience: patience}
	return a, errors.Join(c.Hold(task.Key), files.Save(c.Path(attemptFile), a))
}

// Attempted returns the attempt that this process belongs to, or nil if it was
// not started under a runner.
func Attempted(c *connection.Connection) (*Attempt, error) {
	id := os.Getenv(AttemptVariable)
	if id == "" {
		return nil, nil
	}
	dir := dirOf(c, id)
	a, err := files.Load[Attempt](filepath.Join(dir, attemptFile))
	if err != nil || !alive(dir) {
		return nil, errors.New("the runner that started this agent is gone, so end your turn now")
	}
	a.Conversation = Conversation{ID: id, dir: dir}
	return &a, nil
}

// Started is the hook's word that it runs, in a session.
func (a *Attempt) Started(session string) error {
	if known, isStarted := a.Session(); isStarted && (known != "" || session == "") {
		return nil
	}
	return files.Put(a.Path(startedFile), session)
}

// Session returns what Started was told, and whether it was.
func (a *Attempt) Session() (session string, isStarted bool) {
	text, err := os.ReadFile(a.Path(startedFile))
	return string(text), err == nil
}

// Note leaves a line for the runner's terminal, where its loss would do no harm.
func (a *Attempt) Note(line string) {
	if journal, err := os.OpenFile(a.Path(journalFile), os.O_CREATE|os.O_APPEND|os.O_WRONLY, files.Private); err == nil {
		_, _ = journal.WriteString(strconv.Quote(line) + "\n")
		_ = journal.Close()
	}
}

// Notes returns the lines that follow the first so many.
func (a *Attempt) Notes(after int) (notes []string) {
	lines := strings.Split(files.Text(a.Path(journalFile)), "\n")
	for _, line := range lines[min(after, len(lines)-1) : len(lines)-1] {
		note, _ := strconv.Unquote(line)
		notes = append(notes, note)
	}
	return notes
}

// Conclude records the attempt's outcome. The first one stands.
func (a *Attempt) Conclude(outcome Outcome) error {
	if a.IsOver() {
		return ErrOver
	}
	return files.Save(a.Path(outcomeFile), outcome)
}

// IsOver reports whether the attempt has an outcome.
func (a *Attempt) IsOver() bool { return files.Exists(a.Path(outcomeFile)) }

// Outcome returns what Conclude recorded, or the zero Outcome.
func (a *Attempt) Outcome() (Outcome, error) {
	outcome, err := files.Load[Outcome](a.Path(outcomeFile))
	if errors.Is(err, fs.ErrNotExist) {
		return outcome, nil
	}
	return outcome, err
}
