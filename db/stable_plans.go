package db

/*
// These come with the driver's SQLite, which has no Go call for this setting.
extern int sqlite3_auto_extension(void (*)(void));
extern int sqlite3_db_config(void *, int, ...);

enum { SQLITE_DBCONFIG_ENABLE_QPSG = 1007 };

static int stabilise(void *conn, char **error, const void *api) {
	return sqlite3_db_config(conn, SQLITE_DBCONFIG_ENABLE_QPSG, 1, (int *)0);
}

static void stabilise_every_connection(void) { sqlite3_auto_extension((void (*)(void))stabilise); }
*/
import "C"

// Without its query planner stability guarantee, SQLite compiles a statement
// anew at every run in which a parameter is a LIMIT or an id of 1, and so at
// most runs for the first project and its owner.
func init() { C.stabilise_every_connection() }
