package conversation

import (
	"path/filepath"
	"slices"
	"time"

	"belay/internal/client/connection"
	"belay/internal/client/files"
)

// ownCallsDir has a file for each call to Belay's own tools that the hook saw
// begin, and not yet end. A tool that finds none was called past the hook.
const ownCallsDir = "own-calls"

// ownCallLife leaves time for an agent program's own prompt between the hook and the tool.
const ownCallLife = 15 * time.Minute

// CallBegins is how the hook tells that it saw a call to one of Belay's tools.
func CallBegins(c *connection.Connection, session, callID string) error {
	return files.Put(ownCallPath(c, session, callID), "")
}

// CallEnds withdraws CallBegins.
func CallEnds(c *connection.Connection, session, callID string) error {
	return files.Remove(ownCallPath(c, session, callID))
}

// Hooked reports, during a call to one of Belay's tools, whether the hook saw it.
func Hooked(c *connection.Connection) bool {
	since := time.Now().Add(-ownCallLife)
	return slices.ContainsFunc(files.List(c.Path(ownCallsDir)), func(path string) bool { return !files.Older(path, since) })
}

func ownCallPath(c *connection.Connection, session, callID string) string {
	return filepath.Join(c.Path(ownCallsDir), files.Name(session, callID))
}
