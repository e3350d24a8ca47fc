package db

import (
	"database/sql"
	"errors"
	"io/fs"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

// IsMissing reports whether err says that a query found no row.
func IsMissing(err error) bool { return errors.Is(err, sql.ErrNoRows) }

// IsDiskFull reports whether err says that the disk had no room for a write.
func IsDiskFull(err error) bool {
	failure := failureIn(err)
	return failure.Code == sqlite3.ErrFull || failure.SystemErrno == syscall.ENOSPC || failure.SystemErrno == syscall.EDQUOT
}

// IsDamaged reports whether err says that the file is broken, or no database at all.
func IsDamaged(err error) bool {
	code := failureIn(err).Code
	return code == sqlite3.ErrCorrupt || code == sqlite3.ErrNotADB
}

// IsBusy reports whether err says that another process kept the file locked.
func IsBusy(err error) bool { return failureIn(err).Code == sqlite3.ErrBusy }

// IsDenied reports whether err says that this user may not read or write the file.
func IsDenied(err error) bool {
	failure := failureIn(err)
	return failure.Code == sqlite3.ErrReadonly || errors.Is(failure.SystemErrno, fs.ErrPermission)
}

// failureIn is zero for an error that is not SQLite's.
func failureIn(err error) sqlite3.Error {
	failure, _ := errors.AsType[sqlite3.Error](err)
	return failure
}
