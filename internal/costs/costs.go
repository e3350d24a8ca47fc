// Package costs counts the tokens that agents use, prices them, and watches the
// budget of each task.
package costs

import (
	"context"

	"golang.org/x/time/rate"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/limit"
	"belay/internal/live"
	"belay/internal/work"
)

// Service is the package's operations.
type Service struct {
	Store *db.Store
	Hub   *live.Hub

	allowances limit.Each[rate.Limiter]
}

// heldTask returns the task with that key if the agent has ever held it, and
// otherwise one with no id.
func heldTask(ctx context.Context, tx *db.Tx, in access.Scope, key string) (db.Task, error) {
	task, err := work.Find(ctx, tx.Queries, in, key)
	if api.HasCode(err, api.NotFound) {
		return db.Task{}, nil
	} else if err != nil {
		return db.Task{}, err
	}
	if wasHeld, err := tx.HasHeldTask(ctx, task.ID, int64(in.Agent)); err != nil || !wasHeld {
		return db.Task{}, err
	}
	return task, nil
}
