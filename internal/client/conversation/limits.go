package conversation

import (
	"errors"
	"io/fs"

	"belay/internal/api"
	"belay/internal/client/connection"
	"belay/internal/client/files"
)

const limitsFile = "limits"

// Limit publishes the limits of the task that the conversation holds.
func (c *Conversation) Limit(limits api.Limits) error {
	return files.Save(c.Path(limitsFile), limits)
}

// LimitsOf returns the limits of the task that a session holds.
func LimitsOf(c *connection.Connection, session string) (api.Limits, error) {
	return (&Conversation{dir: dirOf(c, files.Text(sessionPath(c, session)))}).Limits()
}

// Limits returns what Limit published.
func (c *Conversation) Limits() (api.Limits, error) {
	limits, err := files.Load[api.Limits](c.Path(limitsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return limits, nil
	}
	return limits, err
}
