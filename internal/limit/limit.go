// Package limit keeps people and agents within their allowances.
package limit

import (
	"context"
	"time"

	"belay/db"
	"belay/internal/api"
	"belay/internal/words"
)

// Rule allows Uses in any stretch of time as long as Per. It counts in the
// database, so the count is exact under concurrency and survives a restart.
type Rule struct {
	// Name tells the rule's counters from those of other rules.
	Name string
	Uses int64
	Per  time.Duration
	// Refusal is a sentence that says what ran out.
	Refusal string
}

// Take counts one use by key, or fails with a RateLimited error that says when
// to come back. The use counts only if tx commits.
func (r Rule) Take(ctx context.Context, tx *db.Tx, key string) error {
	counter := r.Name + " " + key
	freeAt, err := tx.TallyAt(ctx, counter, tx.Now, r.Uses-1)
	if db.IsMissing(err) {
		return tx.AddTally(ctx, counter, tx.Now.Plus(r.Per))
	} else if err != nil {
		return err
	}
	return Refusal(r.Refusal, freeAt.Sub(tx.Now.Time))
}

// Refusal is the RateLimited error for a sentence that says what ran out.
func Refusal(sentence string, wait time.Duration) error {
	refusal := api.Errorf(api.RateLimited, "%s Try again in %s.", sentence, roughly(wait))
	refusal.RetryAfter = wait
	return refusal
}

// roughly rounds up, so that nobody comes back too early.
func roughly(wait time.Duration) string {
	unit, name := time.Second, "second"
	if wait > 90*time.Minute {
		unit, name = time.Hour, "hour"
	} else if wait > time.Minute {
		unit, name = time.Minute, "minute"
	}
	return words.Count(int64((wait+unit-1)/unit), name)
}
