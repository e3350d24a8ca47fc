package work

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/live"
)

// receiptLife is how long a write can be retried with its idempotency key.
const receiptLife = 24 * time.Hour

// operation is one actor's transaction. The steps that operations share are its methods.
type operation struct {
	access.Scope
	ctx context.Context
	tx  *db.Tx
	hub *live.Hub
}

// operationOn is for what follows from an event outside the package. Its scope
// has no rights, and of the task's project only the id.
func operationOn(ctx context.Context, tx *db.Tx, hub *live.Hub, actor access.Actor, task db.Task) operation {
	return operation{access.Scope{Actor: actor, Project: db.Project{ID: task.ProjectID}}, ctx, tx, hub}
}

// write runs an operation.
func (s *Service) write(ctx context.Context, in access.Scope, steps func(op operation) error) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		return steps(operation{in, ctx, tx, s.Hub})
	})
}

// writeTask runs an operation on one task.
func (s *Service) writeTask(ctx context.Context, in access.Scope, key string, steps func(op operation, task db.Task) error) error {
	return s.write(ctx, in, func(op operation) error {
		task, err := op.find(key)
		if err != nil {
			return err
		}
		return steps(op, task)
	})
}

// call is what an idempotency key stands for.
type call[Body any] struct {
	Verb, Task string
	Body       Body
}

// writeOnce is write for a call that may be a retry. If the actor's request key
// was seen before, nothing runs, and the result is that of the first time.
func writeOnce[Body any](ctx context.Context, s *Service, in access.Scope, c call[Body], steps func(op operation) (db.ID, error)) (result db.ID, err error) {
	encoded, err := json.Marshal(c)
	if err != nil {
		return 0, err
	}
	hash := sha256.Sum256(encoded)
	err = s.write(ctx, in, func(op operation) (err error) {
		if op.RequestKey == "" {
			result, err = steps(op)
			return err
		}
		receipt, err := op.tx.FindReceipt(ctx, op.Token, op.RequestKey)
		if err == nil && !bytes.Equal(receipt.RequestHash, hash[:]) {
			return api.Errorf(api.Conflict, "That %s was used for a different request.", api.IdempotencyHeader)
		}
		if !db.IsMissing(err) {
			result = receipt.ResultID
			return err
		}
		if result, err = steps(op); err != nil {
			return err
		}
		return op.tx.AddReceipt(ctx, db.AddReceiptParams{
			TokenID: op.Token, RequestKey: op.RequestKey, RequestHash: hash[:], ResultID: result, CreatedAt: op.tx.Now,
		})
	})
	return result, err
}

// ForgetReceipts is the job that drops idempotency keys too old to be retried.
func (s *Service) ForgetReceipts(ctx context.Context) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error { return tx.ForgetReceipts(ctx, tx.Now.Plus(-receiptLife)) })
}

func (op operation) find(key string) (db.Task, error) {
	return Find(op.ctx, op.tx.Queries, op.Scope, key)
}

func (op operation) key(task db.Task) string { return Key(op.Project, task.Number) }

// record adds to a task's feed, and tells open pages of that and of the other topics.
func (op operation) record(task db.ID, entry feed.Entry, topics ...live.Topic) error {
	op.hub.Announce(op.tx, op.Project.ID, append(topics, live.Feed)...)
	return feed.Add(op.ctx, op.tx, op.Actor, task, entry)
}
