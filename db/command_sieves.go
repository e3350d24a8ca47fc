package db

import (
	"context"
	"slices"

	"belay/internal/sieve"
)

// SieveBlock is how many rows of the log one sieve stands for.
const SieveBlock = 2048

// SievesOfBlock works out the sieves of the block that follows so many rows: one for each project with a call in it.
func (q *Queries) SievesOfBlock(ctx context.Context, after int64) ([]AddSieveParams, error) {
	var sieves []AddSieveParams
	columns := func(r *CommandLog) []any { return []any{&r.ID, &r.ProjectID, &r.CalledAt, &r.Command} }
	for call, err := range scan(ctx, q, columns, `SELECT id, project_id, called_at, command FROM command_log NOT INDEXED
		WHERE id > ? AND id <= ? AND outcome = '' ORDER BY id`, after, after+SieveBlock) {
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(sieves, func(s AddSieveParams) bool { return s.ProjectID == call.ProjectID })
		if at < 0 {
			at, sieves = len(sieves), append(sieves, AddSieveParams{
				ProjectID: call.ProjectID, FirstID: call.ID, EarliestAt: call.CalledAt, LatestAt: call.CalledAt, Bits: sieve.New(),
			})
		}
		own := &sieves[at]
		own.Bits.Add(call.Command)
		if own.LastID = call.ID; call.CalledAt.After(own.LatestAt.Time) {
			own.LatestAt = call.CalledAt
		} else if call.CalledAt.Before(own.EarliestAt.Time) {
			own.EarliestAt = call.CalledAt
		}
	}
	for i := range sieves {
		sieves[i].Bits = sieves[i].Bits.Shrunk()
	}
	return sieves, nil
}
