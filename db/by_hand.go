package db

import (
	"context"
	"iter"
	"strings"
)

// scan runs a query that sqlc cannot express, and scans each row into the fields
// that columns points at. It yields the same T each time, filled anew. The loop's
// body holds a connection, so it must not run another query.
func scan[T any](ctx context.Context, q *Queries, columns func(*T) []any, query string, args ...any) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		rows, err := q.db.QueryContext(ctx, query, args...)
		if err != nil {
			yield(nil, err)
			return
		}
		defer rows.Close()
		item := new(T)
		for fields := columns(item); rows.Next(); {
			if err := rows.Scan(fields...); !yield(item, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, err)
		}
	}
}

// collect returns all that scan yields.
func collect[T any](ctx context.Context, q *Queries, columns func(*T) []any, query string, args ...any) (items []T, err error) {
	for item, err := range scan(ctx, q, columns, query, args...) {
		if err != nil {
			return nil, err
		}
		items = append(items, *item)
	}
	return items, nil
}

// conditions builds a WHERE clause.
type conditions struct {
	terms []string
	args  []any
}

func (c *conditions) add(term string, args ...any) {
	c.terms, c.args = append(c.terms, term), append(c.args, args...)
}

func (c *conditions) addIf(applies bool, term string, args ...any) {
	if applies {
		c.add(term, args...)
	}
}

func (c *conditions) String() string { return " WHERE " + strings.Join(c.terms, " AND ") }
