// Package conversation lets the hook learn which task its own conversation holds.
//
// The MCP process holds the claim but may not know the agent program's session
// id; the hook knows the session but holds nothing. So every MCP reply starts
// with a tag, and the hook, which sees that reply, ties its session to the tag.
package conversation

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"belay/internal/client/connection"
	"belay/internal/client/files"
)

const (
	tagStart = "[belay:"
	tagEnd   = "]"

	conversationsDir = "conversations"
	sessionsDir      = "sessions"

	lockFile = "lock"
	taskFile = "task"
	stopFile = "stop"
)

// Conversation is the MCP process's side.
type Conversation struct {
	ID   string
	dir  string
	lock *flock.Flock
}

// NewID returns an id for Begin.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }

// Tag returns the text that must start every reply in a conversation.
func Tag(id string) string { return tagStart + id + tagEnd }

// Begin shows a conversation as alive until End, or until this process dies.
// A session that is known already is tied at once, unless it has a conversation:
// Claude Code hides a very long reply from the hook, tag and all.
func Begin(c *connection.Connection, id, session string) (*Conversation, error) {
	dir := dirOf(c, id)
	lock := flock.New(filepath.Join(dir, lockFile))
	if err := files.InDir(dir, lock.Lock); err != nil {
		return nil, err
	}
	if session != "" && !alive(dirOf(c, files.Text(sessionPath(c, session)))) {
		_ = Tie(c, session, Tag(id)) // or the first reply does it
	}
	return &Conversation{ID: id, dir: dir, lock: lock}, nil
}

// Hold publishes the key of the task that the conversation holds, or "".
func (c *Conversation) Hold(task string) error {
	return files.Replace(c.Path(taskFile), []byte(task), files.Private)
}

// Stop leaves word for the hook to give at the agent's next tool call, or
// withdraws it when notice is "".
func (c *Conversation) Stop(notice string) error {
	path := c.Path(stopFile)
	if notice == "" {
		return files.Remove(path)
	}
	return files.Replace(path, []byte(notice), files.Private)
}

// Path returns the path of a file that goes when the conversation ends.
func (c *Conversation) Path(name string) string { return filepath.Join(c.dir, name) }

// End removes every trace of the conversation.
func (c *Conversation) End() error { return errors.Join(c.lock.Close(), os.RemoveAll(c.dir)) }

// Tie notes that a session belongs to the conversation whose tag a reply bears.
func Tie(c *connection.Connection, session, reply string) error {
	_, tagged, _ := strings.Cut(reply, tagStart)
	id, _, found := strings.Cut(tagged, tagEnd)
	if !found || files.Text(sessionPath(c, session)) == id || !alive(dirOf(c, id)) {
		return nil
	}
	return files.Replace(sessionPath(c, session), []byte(id), files.Private)
}

// Untie forgets a session.
func Untie(c *connection.Connection, session string) error {
	return files.Remove(sessionPath(c, session))
}

// TakeStop returns, once, any word that Stop left for a session.
func TakeStop(c *connection.Connection, session string) string {
	dir, isAlive := tiedTo(c, session)
	if !isAlive {
		return ""
	}
	path := filepath.Join(dir, stopFile)
	if notice := files.Text(path); notice != "" && os.Remove(path) == nil {
		return notice
	}
	return ""
}

// Task returns the key of the task that a session holds, or "".
func Task(c *connection.Connection, session string) string {
	if dir, isAlive := tiedTo(c, session); isAlive {
		return files.Text(filepath.Join(dir, taskFile))
	}
	return ""
}

func tiedTo(c *connection.Connection, session string) (dir string, isAlive bool) {
	id := files.Text(sessionPath(c, session))
	dir = dirOf(c, id)
	return dir, id != "" && alive(dir)
}

// AnyAlive reports whether an agent program is running on the connection.
func AnyAlive(c *connection.Connection) bool {
	return slices.ContainsFunc(files.List(c.Path(conversationsDir)), alive)
}

// Sweep removes what killed processes left behind before a time.
func Sweep(c *connection.Connection, before time.Time) {
	files.Sweep(c.Path(ownCallsDir), before)
	for _, dir := range files.List(c.Path(conversationsDir)) {
		if files.Older(dir, before) && !alive(dir) {
			_ = os.RemoveAll(dir)
		}
	}
	for _, path := range files.List(c.Path(sessionsDir)) {
		if files.Older(path, before) && !alive(dirOf(c, files.Text(path))) {
			_ = os.Remove(path)
		}
	}
}

func alive(dir string) bool { return files.Locked(filepath.Join(dir, lockFile)) }

func dirOf(c *connection.Connection, id string) string {
	return filepath.Join(c.Path(conversationsDir), files.Name(id))
}

func sessionPath(c *connection.Connection, session string) string {
	return filepath.Join(c.Path(sessionsDir), files.Name(session))
}
