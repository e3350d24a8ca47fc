package app

import (
	"context"
	"errors"
	"io"

	"belay/db"
	"belay/internal/replica"
)

// data is a server's hold on its data directory.
type data struct {
	lock  io.Closer
	store *db.Store
	// replica is nil when there is none.
	replica     *replica.Replica
	stopReplica func(context.Context)
}

// openData locks the directory before Litestream or a migration touches it.
func openData(ctx context.Context, config Config) (*data, error) {
	lock, err := db.Reserve(config.DataDir)
	if err != nil {
		return nil, err
	}
	d := &data{lock: lock}
	if config.Replica.URL != "" {
		if d.replica, err = replica.Open(ctx, config.Replica, config.DataDir, config.Log); err != nil {
			return nil, errors.Join(err, d.close(ctx))
		}
	}
	if d.store, err = db.Open(ctx, config.DataDir, config.Clock); err != nil {
		return nil, errors.Join(err, d.close(ctx))
	}
	if d.replica != nil {
		d.stopReplica = d.replica.Start()
	}
	return d, nil
}

// close gives the last copy to the replica until ctx ends.
func (d *data) close(ctx context.Context) (err error) {
	if d.store != nil {
		err = d.store.Close()
	}
	if d.stopReplica != nil {
		d.stopReplica(ctx)
	}
	if d.replica != nil {
		err = errors.Join(err, d.replica.Close())
	}
	return errors.Join(err, d.lock.Close())
}
