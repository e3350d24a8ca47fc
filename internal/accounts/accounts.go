// Package accounts holds the rules for people, organisations, projects, agents,
// and the sessions and tokens that they come in with.
package accounts

import (
	"sync/atomic"

	"belay/db"
	"belay/internal/approvals"
	"belay/internal/live"
	"belay/internal/work"
)

const maxName = 80

// Service is the package's operations.
type Service struct {
	Store     *db.Store
	Hub       *live.Hub
	Work      *work.Service
	Approvals *approvals.Service
	// URL is the server's public address, with no slash at its end.
	URL string
	// OpenSignUp lets anyone make an account and an organisation.
	OpenSignUp bool
	// HasMailServer is false when mail goes to the console.
	HasMailServer bool

	// welcomeHash belongs to the first-run link. It lives only in memory.
	welcomeHash []byte
	sweptHour   atomic.Int64
}
