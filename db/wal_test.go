package db

import (
	"fmt"
	"testing"
	"time"
)

func TestTheWriterRestsOnlyWhileCheckpointsAreHeldOff(t *testing.T) {
	store := openTemporary(t)
	// A second writer's connection is asked, since the first is its goroutine's alone.
	var path string
	must(t, store.readers.QueryRowContext(t.Context(), "SELECT file FROM pragma_database_list").Scan(&path))
	asked, err := startWriter(t.Context(), pool(path, writing), store.Now)
	must(t, err)
	defer asked.close()
	wantRest := func(when string, want time.Duration) {
		t.Helper()
		if got := asked.rest(10 * time.Millisecond); got != want {
			t.Errorf("%s the rest is %v, want %v", when, got, want)
		}
	}
	must(t, execute(store, "CREATE TABLE padding (content BLOB)"))
	wantRest("at first", 0)

	holder, err := store.readers.BeginTx(t.Context(), nil)
	must(t, err)
	wantOrgs(t, New(holder))
	must(t, execute(store, fmt.Sprintf("INSERT INTO padding VALUES (zeroblob(%d))", 2*easyPages*4096)))
	wantRest("beside a long reader", 10*time.Millisecond)

	must(t, holder.Rollback())
	for range 2 { // one to make the checkpoint, and one to start the log anew
		must(t, execute(store, "INSERT INTO padding VALUES (x'00')"))
	}
	wantRest("after it", 0)
}
