package commandlog

import (
	"context"
	"time"

	"belay/db"
	"belay/internal/api"
)

// How many commands one agent may record in any minute, and in any 24 hours.
const (
	PerMinute = 1200
	PerDay    = 150_000
)

var ceilings = []struct {
	limit  int64
	window time.Duration
	name   string
}{
	{PerDay, 24 * time.Hour, "a day"},
	{PerMinute, time.Minute, "a minute"},
}

// raiseTotal stores how many commands the agent has now recorded in all, or says when there is room for that many.
func raiseTotal(ctx context.Context, tx *db.Tx, agent db.ID, total int64) error {
	var refusal *api.Error
	for _, ceiling := range ceilings {
		if total <= ceiling.limit {
			continue
		}
		// There is room once the command that came a whole limit earlier has left the window.
		then, err := tx.CommandTotalReachedAt(ctx, agent, total-ceiling.limit)
		if err != nil {
			return err
		}
		wait := then.Add(ceiling.window).Sub(tx.Now.Time)
		if wait > 0 && (refusal == nil || wait > refusal.RetryAfter) {
			refusal = api.Errorf(api.RateLimited, "An agent may record %d commands %s, so none of these was recorded. Send them again in %s.",
				ceiling.limit, ceiling.name, (wait + time.Second - 1).Truncate(time.Second))
			refusal.RetryAfter = wait
		}
	}
	if refusal != nil {
		return refusal
	}
	if total > PerDay {
		if err := tx.ForgetCommandTallies(ctx, agent, total-PerDay); err != nil {
			return err
		}
	}
	return tx.AddCommandTally(ctx, agent, total, tx.Now)
}
