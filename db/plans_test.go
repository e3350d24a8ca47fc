package db

import (
	"strings"
	"testing"
	"time"
)

// An agent's claims only grow in number, and its few live ones must be found without reading the rest.
func TestLiveClaimsAreFoundByTheirOwnIndex(t *testing.T) {
	store, err := Open(t.Context(), t.TempDir(), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	for _, query := range []string{projectAgentTasks, liveClaimsOfAgent, liveClaimOfConversation} {
		if plan := planOf(t, store, query); !strings.Contains(plan, "claims_live_by_agent") {
			t.Errorf("%s runs as:\n%s", query, plan)
		}
	}
}

func planOf(t *testing.T, store *Store, query string) (plan string) {
	t.Helper()
	rows, err := store.readers.QueryContext(t.Context(), "EXPLAIN QUERY PLAN "+query, make([]any, strings.Count(query, "?"))...)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		var id, parent, unused int
		var step string
		if err := rows.Scan(&id, &parent, &unused, &step); err != nil {
			t.Fatal(err)
		}
		plan += step + "\n"
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return plan
}
