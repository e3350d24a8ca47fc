package costs

import (
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"belay/internal/limit"
)

// An agent may report the usage of RepliesAtOnce replies, and from then on of RepliesPerMinute.
const (
	RepliesAtOnce    = 10_000
	RepliesPerMinute = 1200
)

const perReply = time.Minute / RepliesPerMinute

// newAllowance makes one agent's. It is charged after the fact and only for what
// was new, so a backlog that is sent again from its start always gets further.
func newAllowance() *rate.Limiter { return rate.NewLimiter(rate.Every(perReply), RepliesAtOnce) }

func requireAllowance(allowance *rate.Limiter, now time.Time) error {
	overdrawn := -allowance.TokensAt(now)
	if overdrawn <= 0 {
		return nil
	}
	sentence := fmt.Sprintf("An agent may report the usage of %d replies a minute, so none of these was counted.", RepliesPerMinute)
	return limit.Refusal(sentence, time.Duration(overdrawn*float64(perReply)))
}
