// Package commandlog records what agents ran, in rows that are never changed
// and are chained by their hashes, and reads it back for people.
package commandlog

import (
	"belay/db"
	"belay/internal/live"
)

// Service is the log's operations.
type Service struct {
	Store *db.Store
	Hub   *live.Hub
}
