package db

import (
	"context"
	"time"
)

// A write-ahead log of more than easyPages, 16 MB, is one that checkpoints do not keep up with.
const (
	easyPages   = 4000
	longestRest = 250 * time.Millisecond
)

// rest is how long the writer leaves the database alone after a commit that took so long.
//
// Litestream needs the write lock for its checkpoint and can only poll for it, so
// a writer that never lets go would grow the log until Litestream stops all writes
// to copy the whole file. The rest grows with the log, which also slows that
// growth while a backup or a snapshot holds checkpoints off.
func (w *writer) rest(took time.Duration) time.Duration {
	var isBusy, pages, copied int64
	// A failure here is the next commit's to report.
	if w.conn.QueryRowContext(context.Background(), "PRAGMA wal_checkpoint(NOOP)").Scan(&isBusy, &pages, &copied) != nil {
		return 0
	}
	return min(took*time.Duration(pages/easyPages)/2, longestRest)
}
