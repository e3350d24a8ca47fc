package db

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func atMinute(n int) Time { return Time{time.UnixMilli(int64(n) * 60_000).UTC()} }

// sparseLog fills a log whose ids are far apart, so that few rows make many blocks.
// Some calls arrive late, and the last blocks have no sieves.
func sparseLog(t *testing.T, store *Store, random *rand.Rand) (rows []CommandLog) {
	t.Helper()
	const blocks, perBlock = 60, 4
	must(t, store.Write(t.Context(), func(tx *Tx) error {
		for n := 1; n <= blocks*perBlock; n++ {
			id := ID(n * SieveBlock / perBlock)
			row := CommandLog{
				ID: id, CallID: id, ProjectID: ID(1 + random.IntN(3)/2), AgentID: 1, Verdict: "allow", ChainHash: []byte{0},
				CalledAt: atMinute(100 + n/8 - random.IntN(4)/3*random.IntN(40)), HappenedAt: tx.Now, ReceivedAt: tx.Now,
				Command: []string{"make", "make", "make", "MAKE", "ls", "echo Über"}[random.IntN(6)],
			}
			if err := tx.AppendCommand(t.Context(), &row); err != nil {
				return err
			}
			rows = append(rows, row)
		}
		const sieved = (blocks - 2) * SieveBlock
		for after := int64(0); after < sieved; after += SieveBlock {
			sieves, err := tx.SievesOfBlock(t.Context(), after)
			for _, sieve := range sieves {
				err = errors.Join(err, tx.AddSieve(t.Context(), sieve))
			}
			if err != nil {
				return err
			}
		}
		return errors.Join(tx.SetSievedLength(t.Context(), sieved), tx.MoveCommandHead(t.Context(), blocks*SieveBlock, []byte{0}))
	}))
	return rows
}

func TestASievedSearchFindsWhatOneQueryDoes(t *testing.T) {
	store, random := openTemporary(t), rand.New(rand.NewPCG(1, 2))
	rows, total := sparseLog(t, store, random), 0
	for range 300 {
		filter := CommandFilter{Text: []string{"make", "ls", "über", "zebra"}[random.IntN(4)]}
		if random.IntN(2) == 0 {
			filter.From = atMinute(70 + random.IntN(65))
		}
		if random.IntN(2) == 0 {
			filter.Until = atMinute(70 + random.IntN(65))
		}
		if last := rows[random.IntN(len(rows))]; random.IntN(2) == 0 {
			filter.Before = CallKey{last.CalledAt, last.ID}
		}
		limit := 1 + random.IntN(80)
		want, err := store.findCalls(t.Context(), filter.indexed(1), limit)
		must(t, err)
		got, err := store.searchText(t.Context(), 1, filter, limit)
		if total += len(got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%+v finds %v, %v; want %v", filter, got, err, want)
		}
	}
	if total < 1000 {
		t.Errorf("the searches found only %d calls, which proves little", total)
	}
}

func TestBulkReadsLeaveTheOtherReadersFree(t *testing.T) {
	store := openTemporary(t)
	sparseLog(t, store, rand.New(rand.NewPCG(1, 2)))
	for range store.bulk.Stats().MaxOpenConnections {
		conn, err := store.bulk.Conn(t.Context())
		must(t, err)
		defer conn.Close()
	}
	if found, err := store.searchText(t.Context(), 1, CommandFilter{Text: "make"}, 1); err != nil || len(found) != 1 {
		t.Errorf("a search for something recent found %v, %v", found, err)
	}
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := store.searchText(brief, 1, CommandFilter{Text: "make", Agent: 2}, 1)
	wantError(t, err, "deadline")
}

func TestFewMatchesAndManyAreFoundAlike(t *testing.T) {
	store := openTemporary(t)
	must(t, store.Write(t.Context(), func(tx *Tx) error { return addOrg(tx, "acme") }))
	must(t, execute(store, "INSERT INTO projects (org_id, prefix, name, level, created_at) VALUES (1, 'A', 'A', 'full', 0), (1, 'B', 'B', 'full', 0)"))
	const tasks = 40 * fewMatches
	// Odd numbers are in the first project. Half of all are common, and one in a hundred is rare.
	must(t, execute(store, fmt.Sprintf(`
		WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < %d)
		INSERT INTO tasks (project_id, number, status, priority, type, is_external, created_at, updated_at, title, description)
		SELECT 2 - n %% 2, n, 'done', 2, 'bug', 0, 0, 0, iif(n %% 4 < 2, 'common', 'other'), iif(n %% 100 = 3, 'rare', '') FROM counted`, tasks)))

	for text, want := range map[string]struct{ count, latest int64 }{
		"comm": {tasks / 4, tasks - 3}, "rare": {tasks / 100, tasks - 97}, "other rare": {tasks / 100, tasks - 97}, "": {tasks / 2, tasks - 1},
	} {
		among, err := store.MatchTasks(t.Context(), 1, text, 0)
		must(t, err)
		if among.areFew != strings.Contains(text, "rare") {
			t.Errorf("%q: few is %t", text, among.areFew)
		}
		search := TaskSearch{Project: 1, Among: among, Limit: 5}
		count, err := store.CountTasks(t.Context(), search)
		must(t, err)
		found, err := store.SearchTasks(t.Context(), search)
		if err != nil || count != want.count || len(found) != 5 || found[0].Number != want.latest {
			t.Errorf("%q counts %d and finds %+v, %v; want %+v", text, count, found, err, want)
		}
	}
}
