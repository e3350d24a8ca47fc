package limit

import (
	"sync"

	"belay/db"
)

// Each keeps a T in memory for every id that is asked for.
type Each[T any] struct{ byID sync.Map }

// Of returns the id's own T, which fresh makes the first time.
func (e *Each[T]) Of(id db.ID, fresh func() *T) *T {
	own, isKnown := e.byID.Load(id)
	if !isKnown {
		own, _ = e.byID.LoadOrStore(id, fresh())
	}
	return own.(*T)
}
