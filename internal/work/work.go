// Package work holds the rules for tasks: the queue, claims, review, questions,
// and the documents and notes that agents are given.
package work

import (
	"context"
	"log/slog"
	"strconv"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
)

// Limits, in characters.
const (
	maxLine = 300
	maxText = 65536
)

const pageSize = 50

// Service is the package's operations.
type Service struct {
	Store *db.Store
	Hub   *live.Hub
	Log   *slog.Logger
	// URL is the server's public address, with no slash at its end.
	URL string
}

// Key is the name that a task goes by: SHOP-12.
func Key(project db.Project, number int64) string {
	return project.Prefix + "-" + strconv.FormatInt(number, 10)
}

// numberOf reads a key as people type it: SHOP-12, shop-12, #12 or 12.
// Anything else gives zero, which is no task's number.
func numberOf(project db.Project, key string) int64 {
	digits := strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(key)), project.Prefix+"-")
	number, _ := strconv.ParseUint(strings.TrimPrefix(digits, "#"), 10, 32)
	return int64(number)
}

// Find returns the project's task with that key.
func Find(ctx context.Context, q *db.Queries, in access.Scope, key string) (db.Task, error) {
	task, err := q.TaskByNumber(ctx, in.Project.ID, numberOf(in.Project, key))
	if db.IsMissing(err) {
		return task, api.Errorf(api.NotFound, "%s has no task %.40q.", in.Project.Name, key)
	}
	return task, err
}

func ignoreMissing(err error) error {
	if db.IsMissing(err) {
		return nil
	}
	return err
}
