package commandlog

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"belay/db"
)

// Verify checks every row against the chain and returns its head. If saved is
// not nil, the chain must also pass through that. The error names the first row at fault.
func Verify(ctx context.Context, q *db.Queries, saved *Head) (Head, error) {
	stored, err := q.CommandHead(ctx)
	if err != nil {
		return Head{}, fmt.Errorf("the record of where the log ends cannot be read: %w", err)
	}
	end := headAt(stored.Length, stored.ChainHash)
	head, err := walk(ctx, q, saved)
	switch {
	case err != nil:
		return head, err
	case head.Length < end.Length:
		return head, removed(head.Length+1, end.Length)
	case saved != nil && head.Length < saved.Length:
		return head, fmt.Errorf("the log is shorter than at the saved head: %w", removed(head.Length+1, saved.Length))
	case head.Length > end.Length:
		return head, fmt.Errorf("row %d was added by something other than Belay", end.Length+1)
	case head != end:
		return head, fmt.Errorf("row %d, or one before it, was rewritten together with its hash", head.Length)
	}
	fault, err := q.CommandIndexFault(ctx)
	if fault == "" && err == nil {
		fault, err = sieveFault(ctx, q)
	}
	if fault != "" {
		return head, fmt.Errorf("the rows are intact, but pages may not show them all: %s", fault)
	}
	return head, err
}

func walk(ctx context.Context, q *db.Queries, saved *Head) (head Head, err error) {
	for after := int64(math.MinInt64); ; after = head.Length {
		rows, err := q.CommandRowsAfter(ctx, after)
		if err != nil || len(rows) == 0 {
			return head, err
		}
		for i := range rows {
			row := &rows[i]
			next := head.then(row)
			switch {
			case next.Length > head.Length+1:
				return head, removed(head.Length+1, next.Length-1)
			case !bytes.Equal(row.ChainHash, next.Hash[:]):
				return head, fmt.Errorf("row %d (event %q) was edited", row.ID, row.Event)
			case saved != nil && saved.Length == next.Length && *saved != next:
				return head, fmt.Errorf("the log does not match the saved head: row %d, or one before it, was rewritten together with its hash", row.ID)
			}
			head = next
		}
	}
}

func removed(first, last int64) error {
	if first == last {
		return fmt.Errorf("row %d was removed", first)
	}
	return fmt.Errorf("row %d was removed, and all up to row %d", first, last)
}
