package usage

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/files"
	"belay/internal/client/remote"
)

const (
	// pace is how often active sessions are read.
	pace = 2 * time.Second
	// activeFor is how long after its last hook a session may still gain a reply.
	activeFor = 15 * time.Minute
	// keptFor is how long a session that the server has all of is remembered.
	keptFor = 7 * 24 * time.Hour
)

// Send reports usage to the server.
type Send func(context.Context, api.Usage) error

// Meter reads one connection's usage. For a program that is not adapter.Counting it does nothing.
type Meter struct {
	Connection *connection.Connection
	Program    adapter.Program
	Send       Send
}

// Deliver sends what is new in the active sessions, now.
func (m Meter) Deliver(ctx context.Context) error {
	return m.deliverSince(ctx, time.Now().Add(-activeFor))
}

// deliverSince goes on after a session that fails, unless the server is away.
func (m Meter) deliverSince(ctx context.Context, since time.Time) (failures error) {
	program, counts := m.Program.(adapter.Counting)
	if !counts {
		return nil
	}
	for _, dir := range files.List(root(m.Connection)) {
		marks := filepath.Join(dir, marksFile)
		if files.Older(marks, since) {
			continue
		}
		err := deliverSession(ctx, dir, program, m.Send)
		if err == nil && files.Older(marks, time.Now().Add(-keptFor)) {
			err = os.RemoveAll(dir)
		}
		if failures = errors.Join(failures, err); remote.Transient(err) || ctx.Err() != nil {
			break
		}
	}
	return failures
}

// Follow delivers until ctx ends: first whatever earlier processes left, then
// what is new. Once a session has used a model it reports the billing mode too.
func (m Meter) Follow(ctx context.Context) {
	var billing sync.WaitGroup
	defer billing.Wait()
	billing.Go(func() { m.reportBilling(ctx) })
	for since := (time.Time{}); ; {
		// What fails stays in its transcript, and is tried again.
		if began := time.Now(); m.deliverSince(ctx, since) == nil {
			since = began.Add(-activeFor)
		}
		if !remote.Pause(ctx, pace) {
			return
		}
	}
}

func (m Meter) reportBilling(ctx context.Context) {
	program, counts := m.Program.(adapter.Counting)
	for since := time.Now().Add(-time.Minute); counts && remote.Pause(ctx, pace/4); {
		if last, isFound := m.lastMarkAtWork(since); isFound {
			mode := program.Billing(ctx, last.Set)
			for mode != "" && m.Send(ctx, api.Usage{Billing: mode}) != nil && ctx.Err() == nil {
				remote.Pause(ctx, pace)
			}
			return
		}
	}
}

// lastMarkAtWork looks for a session that was active since a time, and of whose transcripts something was read.
func (m Meter) lastMarkAtWork(since time.Time) (mark, bool) {
	for _, dir := range files.List(root(m.Connection)) {
		path := filepath.Join(dir, marksFile)
		if files.Older(path, since) {
			continue
		}
		sent, _ := files.Load[progress](filepath.Join(dir, progressFile))
		if marks := marksIn(files.Text(path)); len(marks) > 0 && len(sent.Bytes) > 0 {
			return marks[len(marks)-1], true
		}
	}
	return mark{}, false
}
