package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// purpose is how the connections of one pool are set up.
type purpose struct {
	options string
	// pragmas are those that the driver has no option for.
	pragmas     string
	mayAlterLog bool
}

// database/sql gives a connection to one goroutine at a time, so SQLite need not lock it too.
const commonOptions = "_mutex=no&_busy_timeout=10000"

// Without secure_delete, the text of a deleted note or upload would stay in the file.
const writeOptions = commonOptions + "&_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_recursive_triggers=on" +
	"&_txlock=immediate&_secure_delete=FAST"

var (
	migrating = purpose{options: writeOptions, mayAlterLog: true}
	writing   = purpose{
		options: writeOptions,
		// Each operation's savepoint would otherwise spill into a temporary file.
		pragmas: "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 67108864; PRAGMA cache_size = -8192",
	}
	reading = purpose{options: commonOptions + "&_query_only=on&_stmt_cache_size=256"}
	// inspecting is for VACUUM INTO too, which makes the log anew in its copy.
	inspecting = purpose{options: commonOptions + "&mode=ro&_synchronous=FULL", mayAlterLog: true}
)

func pool(path string, use purpose) *sql.DB {
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: use.options}
	return sql.OpenDB(connector{address.String(), &sqlite3.SQLiteDriver{ConnectHook: use.prepare}})
}

func (p purpose) prepare(conn *sqlite3.SQLiteConn) error {
	if !p.mayAlterLog {
		conn.RegisterAuthorizer(protectLog)
	}
	if p.pragmas == "" {
		return nil
	}
	_, err := conn.Exec(p.pragmas, nil)
	return err
}

// protectLog refuses every statement that could change the command log other than by adding to it.
func protectLog(action int, first, second, _ string) int {
	const table = "command_log"
	isRefused := false
	switch action {
	case sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE, sqlite3.SQLITE_DROP_TABLE,
		sqlite3.SQLITE_CREATE_TEMP_TABLE, sqlite3.SQLITE_CREATE_TEMP_VIEW:
		isRefused = strings.EqualFold(first, table)
	case sqlite3.SQLITE_ALTER_TABLE, sqlite3.SQLITE_DROP_TRIGGER, sqlite3.SQLITE_DROP_INDEX,
		sqlite3.SQLITE_CREATE_TRIGGER, sqlite3.SQLITE_CREATE_TEMP_TRIGGER, sqlite3.SQLITE_CREATE_INDEX:
		isRefused = strings.EqualFold(second, table)
	case sqlite3.SQLITE_PRAGMA:
		isRefused = strings.EqualFold(first, "writable_schema")
	}
	if isRefused {
		return sqlite3.SQLITE_DENY
	}
	return sqlite3.SQLITE_OK
}

type connector struct {
	address string
	driver  *sqlite3.SQLiteDriver
}

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.driver.Open(c.address) }
func (c connector) Driver() driver.Driver                        { return c.driver }
