package db

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"slices"

	"belay/internal/sieve"
)

// block is a range of the log's rows.
type block struct {
	first, last ID
	// latest is the time of its latest call, or zero if that is not known.
	latest Time
	// mayMatch is false when its sieve rules the text out.
	mayMatch bool
}

// isBehind reports whether every call of the block, and of those that follow it, comes after the key in a list.
func (b block) isBehind(key CallKey) bool {
	return !b.latest.IsZero() && latestFirst(CallKey{b.latest, b.last}, key) > 0
}

func latestFirst(a, b CallKey) int { return cmp.Or(b.At.Compare(a.At.Time), cmp.Compare(b.ID, a.ID)) }

// quickSteps is how many queries a search runs before it counts as a bulk read.
const quickSteps = 12

// searchText reads the blocks that may hold the text until no other could have a later call.
func (s *Store) searchText(ctx context.Context, project ID, filter CommandFilter, limit int) (found []CallKey, err error) {
	steps := 0
	reader := func() *Queries {
		if steps++; steps > quickSteps {
			return s.Bulk().Queries
		}
		return s.Queries
	}
	for next, err := range blocks(ctx, reader, project, filter) {
		if err != nil || len(found) == limit && next.isBehind(found[limit-1]) {
			return found, err
		}
		if !next.mayMatch {
			continue
		}
		more, err := reader().findCalls(ctx, filter.within(project, next), limit)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
		slices.SortFunc(found, latestFirst)
		found = found[:min(len(found), limit)]
	}
	return found, nil
}

// blocks yields the rows that have no sieve yet, and then the project's blocks
// within the filter's times, the latest first. It holds no connection meanwhile.
func blocks(ctx context.Context, reader func() *Queries, project ID, filter CommandFilter) iter.Seq2[block, error] {
	return func(yield func(block, error) bool) {
		head, err := reader().SievedLength(ctx)
		for first := head.Sieved + 1; first <= head.Length && err == nil; first += SieveBlock {
			if !yield(block{first: ID(first), last: ID(min(first+SieveBlock-1, head.Length)), mayMatch: true}, nil) {
				return
			}
		}
		for page := []block{{}}; len(page) > 0 && err == nil; {
			page, err = reader().sievedBlocks(ctx, project, filter, head.Sieved, page[len(page)-1])
			for _, next := range page {
				if !yield(next, nil) {
					return
				}
			}
		}
		if err != nil {
			yield(block{}, err)
		}
	}
}

// sievedBlocks returns the next few blocks after previous, among the log's first rows.
func (q *Queries) sievedBlocks(ctx context.Context, project ID, filter CommandFilter, rows int64, previous block) (page []block, err error) {
	var where conditions
	where.add("project_id = ? AND +last_id <= ?", project, rows)
	where.addIf(previous.last != 0, "(latest_at, last_id) < (?, ?)", previous.latest, previous.last)
	where.addIf(!filter.From.IsZero(), "latest_at >= ?", filter.From)
	where.addIf(!filter.Until.IsZero(), "earliest_at < ?", filter.Until)
	where.addIf(filter.Before.ID != 0, "(earliest_at, first_id) < (?, ?)", filter.Before.At, filter.Before.ID)
	var bits sql.RawBytes
	columns := func(b *block) []any { return []any{&b.first, &b.last, &b.latest, &bits} }
	for next, err := range scan(ctx, q, columns, "SELECT first_id, last_id, latest_at, bits FROM command_sieves"+where.String()+
		" ORDER BY latest_at DESC, last_id DESC LIMIT 16", where.args...) {
		if err != nil {
			return nil, err
		}
		next.mayMatch = sieve.Sieve(bits).MayContain(filter.Text)
		page = append(page, *next)
	}
	return page, nil
}
