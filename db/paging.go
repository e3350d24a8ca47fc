package db

import (
	"cmp"
	"math"
)

// Page is one page of a list that is read newest first.
type Page[Row any] struct {
	Rows []Row
	// Next is the key to go on from, or empty on the last page.
	Next string
}

// PageOf makes a page from rows that were read with a limit of size+1.
func PageOf[Row any](rows []Row, size int, key func(Row) string) Page[Row] {
	if len(rows) <= size {
		return Page[Row]{Rows: rows}
	}
	return Page[Row]{Rows: rows[:size], Next: key(rows[size-1])}
}

// OrNewest turns the missing key of a first page into one above every row.
func (id ID) OrNewest() ID { return cmp.Or(id, math.MaxInt64) }
