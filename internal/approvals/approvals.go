// Package approvals holds the rules for calls that wait for a person: the
// request, its decision, its one use, and the grants that answer ahead of time.
package approvals

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/live"
	"belay/internal/notice"
	"belay/internal/words"
	"belay/internal/work"
)

// Reach is how far an allowing decision goes, or what made it if no person did.
type Reach string

// The reaches.
const (
	Once     Reach = "once"
	ForTask  Reach = "task"
	Always   Reach = "always"
	ByGrant  Reach = "granted"
	ByExpiry Reach = "expiry"
)

var errNoRequest = api.Errorf(api.NotFound, "There is no such approval request.")

// Service is the package's operations.
type Service struct {
	Store *db.Store
	Hub   *live.Hub
	// URL is the server's public address, with no slash at its end.
	URL string
}

// verdict is the end of a pending request.
type verdict struct {
	state  api.ApprovalState
	reach  Reach
	reason string
}

// conclude is the only way in which a request stops being pending.
func (s *Service) conclude(ctx context.Context, tx *db.Tx, actor access.Actor, request db.Approval, v verdict) error {
	decision := db.DecideApprovalParams{ID: request.ID, State: v.state, Reach: string(v.reach), DeclineReason: v.reason, DecidedAt: tx.Now}
	if actor.InPerson() {
		decision.DeciderID, decision.Decider = actor.User, actor.Name
	}
	if err := tx.DecideApproval(ctx, decision); err != nil {
		return err
	}
	if err := notice.At(ctx, tx, s.Hub).Settle(notice.Approval, request.ID, v.outcome(actor)); err != nil {
		return err
	}
	if err := s.record(ctx, tx, actor, request, feed.Entry{Kind: feed.Decided, Field: string(v.reach), New: string(v.state), Body: v.reason}); err != nil {
		return err
	}
	request.State, request.DeclineReason = v.state, v.reason
	return work.ResumeParked(ctx, tx, s.Hub, actor, request)
}

// feedExcerpt is how many characters of a command the task's feed keeps.
const feedExcerpt = 300

// record tells open pages and waiting agents, and the feed if the request has a task.
func (s *Service) record(ctx context.Context, tx *db.Tx, actor access.Actor, request db.Approval, entry feed.Entry) error {
	s.Hub.Announce(tx, request.ProjectID, live.Approvals, live.Feed)
	if request.TaskID == 0 {
		return nil
	}
	entry.Subject, entry.Old = request.ID, words.Clip(request.Command, feedExcerpt)
	return feed.Add(ctx, tx, actor, request.TaskID, entry)
}

func (s *Service) reply(in access.Scope, request db.Approval) api.Approval {
	return api.Approval{
		ID: int64(request.ID), State: request.State, URL: s.URL + in.Path("approvals", request.ID.String()),
		ExpiresAt: request.ExpiresAt.Time, DecidedBy: request.Decider, Reason: request.DeclineReason,
	}
}

// ownRequest finds a request of the agent in scope. Other agents' do not exist for it.
func ownRequest(ctx context.Context, q *db.Queries, in access.Scope, id db.ID) (db.Approval, error) {
	if err := in.RequireAgent("wait for or use an approval"); err != nil {
		return db.Approval{}, err
	}
	request, err := q.ApprovalOfAgent(ctx, in.Agent, id)
	if db.IsMissing(err) {
		return request, errNoRequest
	}
	return request, err
}
