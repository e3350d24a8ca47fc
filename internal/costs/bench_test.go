package costs_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"belay/db"
	"belay/internal/api"
	"belay/internal/costs"
)

// busyMonth fills the 31 days before now: 20 agents on two models each, with 100
// replies for each task. BELAY_BENCH_TASKS says how many tasks.
func busyMonth(b *testing.B) team {
	tasks, err := strconv.Atoi(cmp.Or(os.Getenv("BELAY_BENCH_TASKS"), "10000"))
	must(b, err)
	w := startFor(b)
	w.MoveClock(w.Store.Now().AddDate(0, 1, -10).Add(-time.Minute).Sub(w.Store.Now().Time))
	w.Owner.Get(w.Setup("owner@example.com", "Acme", "Shop").SignInURL)
	for range 17 {
		w.by(w.NewAgent(), api.Metered)
	}
	w.setPrices("model-0", costs.Rates{"3", "15", "0.3", "3.75"}).OK()
	w.setPrices("model-1", costs.Rates{"1", "5", "0.1", "1.25"}).OK()
	file, err := sql.Open("sqlite3", filepath.Join(w.Config.DataDir, db.FileName)+"?_sync=0&_cache_size=-200000")
	must(b, err)
	defer file.Close()
	month := (31 * 24 * time.Hour).Milliseconds()
	_, err = file.ExecContext(b.Context(), fmt.Sprintf(`
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %[1]d)
		INSERT INTO tasks (project_id, number, status, priority, type, agent_id, is_external, created_at, updated_at, title, description)
		SELECT 1, i, 'done', 2, '["feature","bug","chore","docs","test","refactor","research"]' ->> (i %% 7), 1 + i %% 20, 0, %[2]d + i * %[3]d, 0, 'Task ' || i, '' FROM n;
		INSERT INTO claims (task_id, agent_id, conversation, ending, started_at, ends_at) SELECT id, agent_id, '', 'reported', created_at, created_at + 1800000 FROM tasks;
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100)
		INSERT INTO usage_entries (project_id, agent_id, task_id, reply, model, happened_at, input, output, cache_read, cache_write)
		SELECT 1, agent_id, id, id * 100 + i, 'model-' || (i %% 2), created_at + i * 18000, id * 7919 %% 3000, 400, 60000, 2000 FROM tasks CROSS JOIN n;
		PRAGMA wal_checkpoint(TRUNCATE)`, tasks, w.Store.Now().UnixMilli()-month, month/int64(tasks)))
	must(b, err)
	return w
}

func BenchmarkBusyMonth(b *testing.B) {
	w := busyMonth(b)
	for _, path := range []string{"/agents", "/costs?period=day", "/costs?period=week", "/costs?period=month", "/tasks/SHOP-7", "/costs.csv?period=month"} {
		b.Run(path[1:], func(b *testing.B) {
			for b.Loop() {
				w.page(path)
			}
		})
	}
	b.Run("record 500 replies", func(b *testing.B) {
		for b.Loop() {
			replies := make([]api.Reply, api.MaxReplies)
			for i := range replies {
				replies[i] = w.reply("SHOP-20", "model-0", million)
			}
			w.send(replies...).OK()
		}
	})
}
