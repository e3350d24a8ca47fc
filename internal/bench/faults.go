package main

import (
	"fmt"
	"sync"
)

// fault is an error on its way up to run. A measure that meets one is void, so
// nothing in between has a use for it.
type fault struct{ error }

func check(err error) {
	if err != nil {
		panic(fault{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func failf(format string, args ...any) { check(fmt.Errorf(format, args...)) }

func recoverFault(err *error) {
	switch cause := recover().(type) {
	case nil:
	case fault:
		*err = cause.error
	default:
		panic(cause)
	}
}

// together runs n workers at once, and fails if one does.
func together(n int, work func(worker int)) {
	faults := make([]error, n)
	var workers sync.WaitGroup
	for i := range n {
		workers.Go(func() {
			defer recoverFault(&faults[i])
			work(i)
		})
	}
	workers.Wait()
	for _, err := range faults {
		check(err)
	}
}
