// Package work holds the rules for tasks: the queue, claims, review, questions,
// and the documents and notes that agents are given.
package work

import (
	"log/slog"

	"belay/db"
	"belay/internal/live"
)

// Service is the package's operations.
type Service struct {
	Store *db.Store
	Hub   *live.Hub
	Log   *slog.Logger
	// URL is the server's public address, with no slash at its end.
	URL string
}
