package db

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("the error is %v, want %q", err, words)
	}
}

func open(t *testing.T, dir string) *Store {
	t.Helper()
	store, err := Open(t.Context(), dir, time.Now)
	must(t, err)
	return store
}

func openTemporary(t *testing.T) *Store {
	t.Helper()
	store := open(t, t.TempDir())
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func addOrg(tx *Tx, slug string) error {
	_, err := tx.CreateOrg(context.Background(), slug, slug, tx.Now)
	return err
}

func execute(store *Store, statement string) error {
	return store.Write(context.Background(), func(tx *Tx) error {
		_, err := tx.db.ExecContext(context.Background(), statement)
		return err
	})
}

func wantOrgs(t *testing.T, q *Queries, want ...string) {
	t.Helper()
	orgs, err := q.OrgPlans(t.Context())
	must(t, err)
	var got []string
	for _, org := range orgs {
		got = append(got, org.Slug)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the organisations are %q, want %q", got, want)
	}
}

// together holds the writer until all of ops wait for it, and returns their errors.
func together(store *Store, ops ...func(*Tx) error) []error {
	release, errs := make(chan struct{}), make([]error, len(ops))
	var writers sync.WaitGroup
	writers.Go(func() { _ = store.Write(context.Background(), func(*Tx) error { <-release; return nil }) })
	for i, op := range ops {
		synctest.Wait()
		writers.Go(func() { errs[i] = store.Write(context.Background(), op) })
	}
	synctest.Wait()
	close(release)
	writers.Wait()
	return errs
}

func TestWaitingOperationsShareACommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := openTemporary(t)
		errs := together(store,
			func(tx *Tx) error { return addOrg(tx, "a") },
			func(tx *Tx) error {
				wantOrgs(t, tx.Queries, "a")
				wantOrgs(t, store.Queries)
				tx.AfterCommit(func() { wantOrgs(t, store.Queries, "a", "b") })
				return addOrg(tx, "b")
			})
		must(t, errors.Join(errs...))
	})
}

func TestAFailingOperationUndoesOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := openTemporary(t)
		var told []string
		then := func(slug string, end func(*Tx) error) func(*Tx) error {
			return func(tx *Tx) error {
				tx.AfterCommit(func() { told = append(told, slug) })
				return errors.Join(addOrg(tx, slug), end(tx))
			}
		}
		succeed := func(*Tx) error { return nil }
		errs := together(store,
			then("a", succeed),
			then("b", func(*Tx) error { return errors.New("refused") }),
			then("c", func(*Tx) error { panic("broken") }),
			then("d", func(tx *Tx) error { return addOrg(tx, "a") }),
			then("e", succeed))
		must(t, errors.Join(errs[0], errs[4]))
		wantError(t, errs[1], "refused")
		wantError(t, errs[2], "broken")
		wantError(t, errs[3], "UNIQUE")
		if wantOrgs(t, store.Queries, "a", "e"); !slices.Equal(told, []string{"a", "e"}) {
			t.Errorf("%q were told of the commit", told)
		}
	})
}

func TestWithNoRoomNothingIsAcknowledgedThatIsNotKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := openTemporary(t)
		must(t, execute(store, "PRAGMA max_page_count = 1"))
		errs := together(store,
			func(tx *Tx) error { return addOrg(tx, "a") },
			func(tx *Tx) error { return addOrg(tx, strings.Repeat("b", 1<<20)) })
		if !IsDiskFull(errs[1]) {
			t.Errorf("the large write gives %v", errs[1])
		}
		if errs[0] == nil {
			wantOrgs(t, store.Queries, "a")
		} else {
			wantOrgs(t, store.Queries)
		}
		must(t, store.Write(t.Context(), func(tx *Tx) error { return addOrg(tx, "c") }))
	})
}

func TestACallerWhoLeavesDoesNotInterruptTheWriter(t *testing.T) {
	store := openTemporary(t)
	ctx, cancel := context.WithCancel(t.Context())
	must(t, store.Write(ctx, func(tx *Tx) error {
		cancel()
		_, err := tx.CreateOrg(ctx, "a", "A", tx.Now)
		return err
	}))
	wantOrgs(t, store.Queries, "a")
}

func TestTwoProcessesTakeTurns(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for range 2 {
		writers.Go(func() {
			store := open(t, dir)
			defer store.Close()
			for range 20 {
				err := store.Write(t.Context(), func(tx *Tx) error {
					orgs, err := tx.OrgPlans(t.Context())
					return errors.Join(err, addOrg(tx, fmt.Sprint(len(orgs))))
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
}

func TestAClosedStoreRefusesWrites(t *testing.T) {
	store := open(t, t.TempDir())
	must(t, store.Close())
	if err := execute(store, "SELECT 1"); !errors.Is(err, ErrClosed) {
		t.Errorf("a write gives %v", err)
	}
}
