package checkpoint

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"belay/internal/client/files"
)

// Bounds are how much a store keeps. The oldest checkpoints go first.
type Bounds struct {
	Age   time.Duration
	Bytes int64
	Count int
}

// Usual are the bounds of every store.
var Usual = Bounds{Age: 14 * 24 * time.Hour, Bytes: 1 << 30, Count: 5000}

// A sweep reads the whole store, so it follows only a large save, or a pause.
const (
	sweepAfterBytes = 1 << 20
	sweepEvery      = 10 * time.Minute
)

// Tidy keeps the store within the Usual bounds, unless that was seen to lately.
func (s Store) Tidy() { s.sweepIfDue(0) }

func (s Store) sweepIfDue(added int64) {
	stamp := string(s) + ".swept"
	if added > sweepAfterBytes || !files.Exists(stamp) || files.Older(stamp, time.Now().Add(-sweepEvery)) {
		_ = files.Put(stamp, "at this file's time") // or the next save sweeps again
		s.Sweep(Usual, time.Now())
	}
}

// Sweep removes what is past the bounds. What it cannot remove is left for the next.
func (s Store) Sweep(bounds Bounds, now time.Time) {
	for _, dir := range slices.Backward(files.List(string(s))) {
		for _, path := range files.List(dir) {
			if info, err := os.Lstat(path); err == nil {
				bounds.Bytes -= info.Size()
			}
		}
		if bounds.Count--; bounds.Count < 0 || bounds.Bytes < 0 || files.Older(dir, now.Add(-bounds.Age)) {
			_ = os.Remove(filepath.Join(dir, recordFile)) // first, so that none is seen in part
			_ = os.RemoveAll(dir)
		}
	}
}
