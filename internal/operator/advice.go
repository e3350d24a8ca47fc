package operator

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"belay/db"
)

// WithAdvice adds what to do about a failure whose own words, which come from
// SQLite or the system, give only the cause. Any other stays as it is.
func WithAdvice(err error) error {
	var advice string
	switch {
	case db.IsDamaged(err):
		advice = "the database is damaged: move the data directory aside, then restore a backup or start with --replica-url, as docs/hosting.md describes"
	case db.IsBusy(err):
		advice = "another program, such as an open sqlite3 shell, is in the middle of a write: end it and try again"
	case db.IsDiskFull(err) || errors.Is(err, syscall.ENOSPC):
		advice = "make room on that disk and try again"
	case db.IsDenied(err) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS):
		advice = "run belay as a user who may read and write that directory and its files, or choose another directory"
	default:
		return err
	}
	return fmt.Errorf("%w; %s", err, advice)
}
