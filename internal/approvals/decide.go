package approvals

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
)

// Allow lets a held call run, and with a reach beyond Once others like it.
func (s *Service) Allow(ctx context.Context, in access.Scope, id db.ID, reach Reach) error {
	return s.decide(ctx, in, id, func(tx *db.Tx, in access.Scope, request Request) error {
		if !request.Offers(reach) {
			return api.Invalidf("reach", "This request cannot be allowed that widely.")
		}
		if reach != Once {
			if err := grant(ctx, tx, in, request, reach); err != nil {
				return err
			}
		}
		return s.conclude(ctx, tx, in.Actor, request.Approval, verdict{state: api.ApprovalAllowed, reach: reach})
	})
}

// Decline refuses a held call. The agent is given the reason, which may be empty.
func (s *Service) Decline(ctx context.Context, in access.Scope, id db.ID, reason string) error {
	var form input.Form
	if reason = form.OptionalText("reason", reason, maxPhrase); form.Err != nil {
		return form.Err
	}
	return s.decide(ctx, in, id, func(tx *db.Tx, in access.Scope, request Request) error {
		return s.conclude(ctx, tx, in.Actor, request.Approval, verdict{state: api.ApprovalDeclined, reason: reason})
	})
}

// decide lets the first decision win.
func (s *Service) decide(ctx context.Context, in access.Scope, id db.ID, conclude func(*db.Tx, access.Scope, Request) error) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		request, err := find(ctx, tx.Queries, in, id)
		switch {
		case err != nil:
			return err
		case !request.MayDecide:
			return api.Errorf(api.Forbidden, "Only the agent's owner, the project's managers and the organisation's owners and admins can decide this.")
		case request.Decider != "" && request.State != api.ApprovalExpired:
			return api.Errorf(api.Conflict, "%s has %s this request already.", request.Decider, request.State)
		case request.State != api.ApprovalPending || !stands(request.Approval, tx.Now):
			return api.Errorf(api.Conflict, "This request has expired.")
		}
		return conclude(tx, in, request)
	})
}

// ExpireDue is the job that ends the requests whose time is up, and marks
// those whose agent has stopped asking after them.
func (s *Service) ExpireDue(ctx context.Context) error {
	return s.Store.Write(ctx, func(tx *db.Tx) error {
		due, err := tx.DueApprovals(ctx, tx.Now)
		for _, row := range due {
			if request := row.Approval; stands(request, tx.Now) {
				err = s.setLeaves(ctx, tx, request, db.Time{})
			} else {
				err = s.expire(ctx, tx, request, row.IsExpiryAllowing)
			}
			if err != nil {
				break
			}
		}
		return err
	})
}

func (s *Service) expire(ctx context.Context, tx *db.Tx, request db.Approval, isExpiryAllowing bool) error {
	v := verdict{state: api.ApprovalExpired}
	if isExpiryAllowing && request.Rule.Relaxable() {
		v = verdict{state: api.ApprovalAllowed, reach: ByExpiry}
	}
	return s.conclude(ctx, tx, access.Belay, request, v)
}

// DropAgent voids an agent's requests and unspent decisions, as part of revoking its token.
func (s *Service) DropAgent(ctx context.Context, tx *db.Tx, in access.Scope, agent db.ID) error {
	pending, err := tx.PendingApprovalsOfAgent(ctx, in.Project.ID, agent)
	if err != nil {
		return err
	}
	for _, request := range pending {
		if err := s.conclude(ctx, tx, in.Actor, request, verdict{state: api.ApprovalDeclined, reason: "The agent's token was revoked."}); err != nil {
			return err
		}
	}
	return tx.SpendAgentsApprovals(ctx, agent)
}
