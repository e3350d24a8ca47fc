package approvals

import (
	"context"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
	"belay/internal/work"
)

const (
	// decisionLife is how long a decision waits for the retry of its call.
	decisionLife = 24 * time.Hour
	// pollGrace is how long an agent counts as waiting between two polls.
	pollGrace  = 10 * time.Second
	maxPending = 100 // of one agent
)

// Request holds a call for a decision. A retry finds the same request, or its
// unspent decision, and a call that a grant covers is allowed at once.
func (s *Service) Request(ctx context.Context, in access.Scope, asked api.ApprovalRequest) (api.Approval, error) {
	if err := in.RequireAgent("request an approval"); err != nil {
		return api.Approval{}, err
	}
	call, err := cleanCall(asked.HeldCall)
	if err != nil {
		return api.Approval{}, err
	}
	draft, err := describe(asked, call)
	if err != nil {
		return api.Approval{}, err
	}
	var request db.Approval
	err = in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		earlier, err := tx.UnspentApprovals(ctx, in.Agent, call.Fingerprint)
		if err != nil {
			return err
		}
		for _, request = range earlier {
			// What was asked of an ordinary call does not answer for one that has become risky.
			isGraver := request.Rule.Relaxable() && !draft.Rule.Relaxable()
			if isSameCall(request, call) && stands(request, tx.Now) && !isGraver {
				return nil
			}
		}
		if asked.Task != "" {
			task, err := work.Find(ctx, tx.Queries, in, asked.Task)
			if err != nil {
				return err
			}
			draft.TaskID = task.ID
		}
		request, err = s.create(ctx, tx, in, draft)
		return err
	})
	return s.reply(in, request), err
}

// stands reports whether a request can still be decided, or its decision used.
func stands(request db.Approval, now db.Time) bool {
	if request.State == api.ApprovalPending {
		return now.Before(request.ExpiresAt.Time)
	}
	return now.Before(request.DecidedAt.Add(decisionLife))
}

func (s *Service) create(ctx context.Context, tx *db.Tx, in access.Scope, draft db.CreateApprovalParams) (db.Approval, error) {
	draft.ProjectID, draft.AgentID, draft.CreatedAt = in.Project.ID, in.Agent, tx.Now
	draft.ExpiresAt = tx.Now.Plus(time.Duration(in.Project.ApprovalMinutes) * time.Minute)

	grant, err := tx.CoveringGrant(ctx, db.CoveringGrantParams{ProjectID: in.Project.ID, ScopeKey: draft.ScopeKey, TaskID: draft.TaskID, AgentID: in.Agent})
	if err == nil {
		draft.State, draft.Reach, draft.Decider, draft.DecidedAt = api.ApprovalAllowed, string(ByGrant), grant.GrantedBy, tx.Now
		return tx.CreateApproval(ctx, draft)
	} else if !db.IsMissing(err) {
		return db.Approval{}, err
	}

	pending, err := tx.PendingApprovalsOfAgent(ctx, in.Project.ID, in.Agent)
	if err != nil {
		return db.Approval{}, err
	}
	if len(pending) >= maxPending {
		return db.Approval{}, api.Errorf(api.Conflict, "This agent has %d requests waiting already.", len(pending))
	}
	if draft.State = api.ApprovalPending; !draft.IsAhead {
		draft.LeavesAt = tx.Now.Plus(pollGrace)
	}
	request, err := tx.CreateApproval(ctx, draft)
	if err != nil {
		return request, err
	}
	if err := s.tellOwner(ctx, tx, in, request); err != nil {
		return request, err
	}
	return request, s.record(ctx, tx, in.Actor, request, feed.Entry{Kind: feed.Held})
}

// Await returns a request as soon as it is decided, or as it stands after the
// wait. It spends nothing, since the caller may be gone before the reply arrives.
func (s *Service) Await(ctx context.Context, in access.Scope, id db.ID, wait time.Duration) (api.Approval, error) {
	if err := s.setWaiting(ctx, in, id, wait+pollGrace); err != nil {
		return api.Approval{}, err
	}
	var request db.Approval
	err := in.Await(ctx, s.Store, s.Hub, live.Approvals, wait, func() (done bool, err error) {
		request, err = ownRequest(ctx, s.Store.Queries, in, id)
		return request.State != api.ApprovalPending, err
	})
	return s.reply(in, request), err
}

// Leave shows that the agent stopped waiting. The request stays open for its retry.
func (s *Service) Leave(ctx context.Context, in access.Scope, id db.ID) error {
	return s.setWaiting(ctx, in, id, 0)
}

func (s *Service) setWaiting(ctx context.Context, in access.Scope, id db.ID, span time.Duration) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		request, err := ownRequest(ctx, tx.Queries, in, id)
		if err != nil || request.State != api.ApprovalPending {
			return err
		}
		if !stands(request, tx.Now) {
			return s.expire(ctx, tx, request, in.Project.IsExpiryAllowing)
		}
		var leaves db.Time
		if span > 0 {
			leaves = tx.Now.Plus(span)
		}
		return s.setLeaves(ctx, tx, request, leaves)
	})
}

func (s *Service) setLeaves(ctx context.Context, tx *db.Tx, request db.Approval, leaves db.Time) error {
	if leaves.IsZero() != request.LeavesAt.IsZero() {
		s.Hub.Announce(tx, request.ProjectID, live.Approvals)
	}
	return tx.SetApprovalLeaves(ctx, leaves, request.ID)
}

// Use spends a decision on the call that it was made for, once.
func (s *Service) Use(ctx context.Context, in access.Scope, id db.ID, use api.ApprovalUse) (api.Approval, error) {
	call, err := cleanCall(use.HeldCall)
	form := input.Form{Err: err}
	useID := form.Line("use_id", use.UseID, maxName)
	if form.Err != nil {
		return api.Approval{}, form.Err
	}
	var request db.Approval
	err = in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		request, err = ownRequest(ctx, tx.Queries, in, id)
		switch {
		case err != nil:
			return err
		case !isSameCall(request, call):
			return api.Errorf(api.Conflict, "This approval is for another command or directory.")
		case request.State == api.ApprovalPending:
			return api.Errorf(api.Conflict, "Nobody has decided this request yet.")
		case request.SpentBy == useID:
			return nil
		case request.SpentBy != "" || !stands(request, tx.Now):
			return api.Errorf(api.Conflict, "This decision was used already, or is too old.")
		}
		return tx.SpendApproval(ctx, useID, id)
	})
	return s.reply(in, request), err
}
