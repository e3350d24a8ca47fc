package db

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mattn/go-sqlite3"
)

func TestConnectionsCannotWeakenTheLog(t *testing.T) {
	store := openTemporary(t)
	for _, statement := range []string{
		"UPDATE command_log SET command = ''",
		"DELETE FROM Command_Log",
		"DROP TABLE command_log",
		"ALTER TABLE command_log RENAME TO old",
		"ALTER TABLE command_log DROP COLUMN dir",
		"ALTER TABLE command_log ADD COLUMN more TEXT",
		"DROP TRIGGER command_log_no_update",
		"DROP INDEX command_log_news",
		"CREATE UNIQUE INDEX to_replace_by ON command_log (event)",
		"CREATE TRIGGER swallow BEFORE INSERT ON command_log BEGIN SELECT RAISE(IGNORE); END",
		"CREATE TEMP TABLE COMMAND_LOG (id)",
		"PRAGMA Writable_Schema = on",
	} {
		t.Run(statement, func(t *testing.T) {
			wantError(t, execute(store, statement), "not authorized")
			_, err := store.readers.ExecContext(t.Context(), statement)
			wantError(t, err, "not authorized")
		})
	}
	_, err := store.CreateOrg(t.Context(), "a", "A", store.Now())
	wantError(t, err, "readonly")
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	must(t, execute(store, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)"))
	must(t, store.Close())
	_, err := Open(t.Context(), dir, time.Now)
	wantError(t, err, "a newer version of Belay")
	wantError(t, Inspect(t.Context(), dir, func(*Queries) error { return nil }), "a newer version of Belay")
}

func TestOnlyOneServerClaimsADirectory(t *testing.T) {
	dir := t.TempDir()
	first, err := Reserve(dir)
	must(t, err)
	_, err = Reserve(dir)
	wantError(t, err, "another Belay server is already running on "+dir)
	must(t, first.Close())
	second, err := Reserve(dir)
	must(t, err)
	must(t, second.Close())
}

func TestAfterClosingTheOneFileHoldsEverything(t *testing.T) {
	dir, elsewhere := filepath.Join(t.TempDir(), "my data?#%"), t.TempDir()
	store := open(t, dir)
	must(t, store.Write(t.Context(), func(tx *Tx) error { return addOrg(tx, "a") }))
	must(t, store.Close())
	must(t, os.Rename(filepath.Join(dir, FileName), filepath.Join(elsewhere, FileName)))
	must(t, Inspect(t.Context(), elsewhere, func(q *Queries) error { wantOrgs(t, q, "a"); return nil }))
}

func TestOnlyItsOwnerCanReadTheData(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	defer store.Close()
	must(t, store.Write(t.Context(), func(tx *Tx) error { return addOrg(tx, "a") }))
	for _, name := range []string{FileName, FileName + "-wal"} {
		info, err := os.Stat(filepath.Join(dir, name))
		if must(t, err); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}

func TestBackup(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	target := filepath.Join(elsewhere, FileName)
	wantError(t, Backup(t.Context(), dir, target), "there is no belay.db")

	store := open(t, dir)
	defer store.Close()
	must(t, store.Write(t.Context(), func(tx *Tx) error { return addOrg(tx, "a") }))
	must(t, store.Write(t.Context(), func(tx *Tx) error {
		must(t, addOrg(tx, "not committed"))
		return Backup(t.Context(), dir, target)
	}))
	wantError(t, Backup(t.Context(), dir, target), "exists already")
	files, err := os.ReadDir(elsewhere)
	must(t, err)
	if info, err := files[0].Info(); err != nil || len(files) != 1 || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is %v, %v", files, info.Mode())
	}

	restored := open(t, elsewhere)
	defer restored.Close()
	wantOrgs(t, restored.Queries, "a")
	if hasTriggers, err := restored.CommandLogHasTriggers(t.Context()); err != nil || !hasTriggers {
		t.Errorf("the backup has the log's triggers: %t, %v", hasTriggers, err)
	}
}

func TestAStatementIsCompiledOnce(t *testing.T) {
	store := openTemporary(t)
	conn, err := store.readers.Conn(t.Context())
	must(t, err)
	defer conn.Close()
	read := func() {
		if _, err := New(conn).ProjectAccess(t.Context(), 1, 1, 0); !IsMissing(err) {
			t.Fatal(err)
		}
		_, err := New(conn).findCalls(t.Context(), CommandFilter{Text: "ls"}.indexed(1), 10)
		must(t, err)
	}
	// The authorizer is asked only while SQLite compiles.
	asked := 0
	must(t, conn.Raw(func(raw any) error {
		raw.(*sqlite3.SQLiteConn).RegisterAuthorizer(func(int, string, string, string) int { asked++; return sqlite3.SQLITE_OK })
		return nil
	}))
	read()
	first := asked
	if read(); first == 0 || asked != first {
		t.Errorf("the authorizer was asked %d times at the first run and %d at the second", first, asked-first)
	}
}
