package costs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"belay/db"
	"belay/internal/api"
)

// longestHold is how long a hook waits for a decision before it gives up.
const longestHold = 15 * time.Minute

// Span is a stretch of time that includes its start and not its end.
type Span struct{ Since, Until time.Time }

// always reaches past any time that is stored.
var always = Span{time.UnixMilli(0), time.UnixMilli(1 << 53)}

func (s Span) within(other Span) Span {
	since := latest(s.Since, other.Since)
	return Span{since, latest(since, earliest(s.Until, other.Until))}
}

func (s Span) length() time.Duration { return s.Until.Sub(s.Since) }

func (s Span) stored() (since, until db.Time) { return db.Time{Time: s.Since}, db.Time{Time: s.Until} }

// history is when agents held a task, and when they waited for people.
type history struct {
	claims []db.Claim
	now    time.Time
	// waits are in the order of their starts, and may overlap.
	waits []Span
	// returns are the times at which the task was sent back from review.
	returns []time.Time
}

func (s *Service) history(ctx context.Context, task db.ID) (h history, err error) {
	h.now = s.Store.Now().Time
	if h.claims, err = s.Store.ClaimsOfTask(ctx, task); err != nil || len(h.claims) == 0 {
		return h, err
	}
	moves, err := s.Store.MovesOfTask(ctx, task)
	if err != nil {
		return h, err
	}
	holds, err := s.Store.HoldsOfTask(ctx, task)
	if err != nil {
		return h, err
	}
	pauses, err := s.Store.PausesOfTask(ctx, task)
	h.addMoves(moves)
	h.addHolds(holds)
	h.addPauses(pauses)
	slices.SortFunc(h.waits, func(a, b Span) int { return a.Since.Compare(b.Since) })
	return h, err
}

func (h *history) addMoves(moves []db.MovesOfTaskRow) {
	for i, move := range moves {
		switch from, to := api.Status(move.OldValue), api.Status(move.NewValue); {
		case to == api.Waiting && i+1 < len(moves):
			h.waits = append(h.waits, Span{move.CreatedAt.Time, moves[i+1].CreatedAt.Time})
		case to == api.Waiting:
			h.waits = append(h.waits, Span{move.CreatedAt.Time, h.now})
		case from == api.InReview && to != api.Done && to != api.Cancelled:
			h.returns = append(h.returns, move.CreatedAt.Time)
		}
	}
}

func (h *history) addHolds(holds []db.HoldsOfTaskRow) {
	for _, hold := range holds {
		until := cmp.Or(hold.DecidedAt, hold.ExpiresAt).Time
		if hold.LeavesAt.IsZero() { // the agent stopped waiting, at a time that is not kept
			until = earliest(until, hold.CreatedAt.Add(longestHold))
		}
		h.waits = append(h.waits, Span{hold.CreatedAt.Time, until})
	}
}

// addPauses ends each with the claim in which it began, since a program that is killed reports no end.
func (h *history) addPauses(pauses []db.Pause) {
	for _, pause := range pauses {
		for _, claim := range h.claims {
			if !pause.StartedAt.After(claim.EndsAt.Time) {
				h.waits = append(h.waits, Span{pause.StartedAt.Time, earliest(cmp.Or(pause.EndedAt, claim.EndsAt).Time, claim.EndsAt.Time)})
				break
			}
		}
	}
}

func (h history) held(claim db.Claim) Span {
	return Span{claim.StartedAt.Time, earliest(claim.EndsAt.Time, h.now)}
}

// working is the time within a span in which an agent held the task and waited for nobody.
func (h history) working(span Span) (total time.Duration) {
	for _, claim := range h.claims {
		rest := h.held(claim).within(span)
		total += rest.length()
		for _, wait := range h.waits {
			if wait = wait.within(rest); wait.length() > 0 {
				total -= wait.length()
				rest.Since = wait.Until
			}
		}
	}
	return total
}

// attempts parts all of time at each return from review.
func (h history) attempts() []Span {
	spans := []Span{always}
	for _, at := range h.returns {
		spans[len(spans)-1].Until = at
		spans = append(spans, Span{at, always.Until})
	}
	return spans
}
