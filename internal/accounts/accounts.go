// Package accounts holds the rules for people, organisations, projects, agents,
// and the sessions and tokens that they come in with.
package accounts

import (
	"belay/db"
	"belay/internal/live"
	"belay/internal/work"
)

const maxName = 80

// Service is the package's operations.
type Service struct {
	Store *db.Store
	Hub   *live.Hub
	Work  *work.Service
	// URL is the server's public address, with no slash at its end.
	URL string

	// welcomeHash belongs to the first-run link. It lives only in memory.
	welcomeHash []byte
}
