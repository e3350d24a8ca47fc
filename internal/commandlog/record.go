package commandlog

import (
	"context"
	"encoding/json"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
)

// Record appends an agent's events, and returns once they are on disk. Past a
// ceiling it records none of them.
func (s *Service) Record(ctx context.Context, in access.Scope, events []json.RawMessage) (api.EventReceipt, error) {
	if err := in.RequireAgent("record commands"); err != nil {
		return api.EventReceipt{}, err
	}
	if len(events) > api.MaxEvents {
		return api.EventReceipt{}, api.Invalidf("events", "The batch has %d events; the limit is %d.", len(events), api.MaxEvents)
	}
	batch := readBatch(events)
	var receipt api.EventReceipt
	err := in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		next, err := beginAppend(ctx, tx, in, batch)
		if err != nil {
			return err
		}
		for i, event := range batch {
			next.take(i, event)
		}
		if receipt = next.receipt; len(next.rows) == 0 {
			return nil
		}
		s.Hub.Announce(tx, in.Project.ID, live.Commands)
		return next.write(ctx, tx)
	})
	return receipt, err
}

// appending is the rows that one batch adds to the log.
type appending struct {
	in    access.Scope
	start db.CommandLogForRow
	now   db.Time
	head  Head
	known map[string]*db.KnownEvent

	rows []db.CommandLog
	// commands counts the rows that are not news, which a call has little of.
	commands int64
	receipt  api.EventReceipt
}

func beginAppend(ctx context.Context, tx *db.Tx, in access.Scope, batch []incoming) (*appending, error) {
	a := &appending{in: in, now: tx.Now, known: make(map[string]*db.KnownEvent, len(batch)), rows: make([]db.CommandLog, 0, len(batch))}
	var mentioned db.Strings
	for _, event := range batch {
		if mentioned = append(mentioned, event.row.Event); event.of != "" {
			mentioned = append(mentioned, event.of)
		}
	}
	known, err := tx.KnownEvents(ctx, in.Agent, mentioned)
	if err != nil {
		return nil, err
	}
	for i := range known {
		a.known[known[i].Event] = &known[i]
	}
	a.start, err = tx.CommandLogFor(ctx, in.Agent)
	a.head = headAt(a.start.Length, a.start.ChainHash)
	return a, err
}

func (a *appending) take(index int, event incoming) {
	call := a.known[event.of]
	if event.of != "" && (call == nil || call.IsNews) {
		event.fault = "It is news of a call that is not in the log"
		event.row, call = db.CommandLog{Event: event.row.Event, Task: event.row.Task, Lost: 1, Reason: event.fault}, nil
	}
	isRepeat := a.known[event.row.Event] != nil || call != nil && call.Has(event.row.Outcome)
	if !isRepeat {
		a.add(event.row, call)
	}
	switch {
	case event.fault != "":
		a.receipt.Dropped = append(a.receipt.Dropped, api.DroppedEvent{Index: index, Reason: event.fault})
	case isRepeat:
		a.receipt.Repeated++
	default:
		a.receipt.Recorded++
	}
}

// add completes a row and chains it. If it is news, call is what it is news of.
func (a *appending) add(row db.CommandLog, call *db.KnownEvent) {
	row.ID, row.ProjectID, row.AgentID = db.ID(a.head.Length+1), a.in.Project.ID, a.in.Agent
	row.Agent, row.Owner, row.ReceivedAt = a.start.Agent, a.start.Owner, a.now
	// A clock that runs ahead must not pin its rows to the top of the log.
	if row.HappenedAt.IsZero() || row.HappenedAt.After(a.now.Time) {
		row.HappenedAt = a.now
	}
	if call == nil {
		row.CallID, row.CalledAt = row.ID, row.HappenedAt
		a.commands++
	} else {
		row.CallID, row.CalledAt, row.Verdict, row.Task = call.CallID, call.CalledAt, call.Verdict, call.Task
		call.News += " " + string(row.Outcome)
	}
	a.head = a.head.then(&row)
	row.ChainHash = append([]byte{}, a.head.Hash[:]...)
	a.rows = append(a.rows, row)
	a.known[row.Event] = &db.KnownEvent{CallID: row.CallID, CalledAt: row.CalledAt, Verdict: row.Verdict, Task: row.Task, IsNews: call != nil}
}

func (a *appending) write(ctx context.Context, tx *db.Tx) error {
	if a.commands > 0 {
		if err := raiseTotal(ctx, tx, a.in.Agent, a.start.Total+a.commands); err != nil {
			return err
		}
	}
	for i := range a.rows {
		if err := tx.AppendCommand(ctx, &a.rows[i]); err != nil {
			return err
		}
	}
	return tx.MoveCommandHead(ctx, a.head.Length, a.head.Hash[:])
}
