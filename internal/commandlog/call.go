package commandlog

import (
	"cmp"
	"encoding/json"
	"slices"

	"belay/db"
	"belay/internal/api"
)

// Call is a call with all that became of it, or else a count of lost events.
type Call struct {
	db.CommandLog
	// News is oldest first.
	News []db.CommandNews
}

// Decision is how a held call was decided; it is empty until then.
func (c Call) Decision() db.CommandNews {
	return c.latest(api.Approved, api.Declined, api.Expired, api.Unanswered)
}

// Ending is how the call ran; it is empty until that is known.
func (c Call) Ending() db.CommandNews { return c.latest(api.Background, api.Succeeded, api.Failed) }

// Latest is the outcome that stands now.
func (c Call) Latest() api.Outcome { return cmp.Or(c.Ending().Outcome, c.Decision().Outcome) }

func (c Call) latest(outcomes ...api.Outcome) db.CommandNews {
	for _, news := range slices.Backward(c.News) {
		if slices.Contains(outcomes, news.Outcome) {
			return news
		}
	}
	return db.CommandNews{}
}

// Approval is the request that decided the call, or zero.
func (c Call) Approval() db.ID { return cmp.Or(c.Decision().ApprovalID, c.ApprovalID) }

// Written measures a file tool's write. It is nil for other calls.
func (c Call) Written() *api.Change {
	var change api.Change
	if json.Unmarshal([]byte(c.Change), &change) != nil {
		return nil
	}
	return &change
}
