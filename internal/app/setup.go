package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"belay/db"
	"belay/internal/accounts"
	"belay/internal/live"
)

// Setup is `belay setup`; it works beside a running server. Its links start
// with url, or else where the server last ran, or else with fallbackURL.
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
