// Package operator is the commands that look after a server from its machine.
// Each works beside a running server.
package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"belay/db"
	"belay/internal/accounts"
	"belay/internal/live"
)

// Setup is `belay setup`. Its links start with url, or else where the server
// last ran, or else with fallbackURL.
func Setup(ctx context.Context, dataDir, url, fallbackURL string, founding accounts.Founding) (result accounts.SetupResult, err error) {
	store, err := db.Open(ctx, dataDir, time.Now)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	lastURL, err := store.ServerURL(ctx)
	if err != nil {
		return result, err
	}
	service := accounts.Service{Store: store, Hub: live.NewHub(), URL: cmp.Or(url, lastURL, fallbackURL)}
	return service.Setup(ctx, founding)
}

// DescribeSetup is a Setup's result for people to read.
func DescribeSetup(result accounts.SetupResult) string {
	return fmt.Sprintf(`Sign in, once, within a day:  %s
Project:                      %s
Token of a new agent:         %s
Personal API token:           %s
`, result.SignInURL, result.ProjectURL, result.AgentToken, result.APIToken)
}
