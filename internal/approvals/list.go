package approvals

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/work"
)

const pageSize = 50

// Request is an approval request as one person sees it.
type Request struct {
	db.Approval
	Agent           string
	Task, TaskTitle string
	MayDecide       bool
	owner           db.ID
}

// Offers reports whether the request can be allowed with that reach.
func (r Request) Offers(reach Reach) bool {
	isWidenable := r.ScopeKey != ""
	return reach == Once || (reach == ForTask && isWidenable && r.TaskID != 0) || (reach == Always && isWidenable && r.IsSingle)
}

// mayDecide is never true for a token, whoever it belongs to.
func mayDecide(in access.Scope, agentOwner db.ID) bool {
	return in.InPerson() && (in.Leads || in.User == agentOwner)
}

type shownRow interface {
	db.ShownApprovalRow | db.PendingApprovalsRow | db.DecidedApprovalsRow | db.TaskApprovalsRow
}

func seenBy[Row shownRow](in access.Scope, rows ...Row) []Request {
	requests := make([]Request, len(rows))
	for i := range rows {
		row := db.ShownApprovalRow(rows[i])
		requests[i] = Request{Approval: row.Approval, Agent: row.Agent, MayDecide: mayDecide(in, row.OwnerID), owner: row.OwnerID}
		if row.TaskNumber.Valid {
			requests[i].Task, requests[i].TaskTitle = work.Key(in.Project, row.TaskNumber.Int64), row.TaskTitle.String
		}
	}
	return requests
}

func find(ctx context.Context, q *db.Queries, in access.Scope, id db.ID) (Request, error) {
	row, err := q.ShownApproval(ctx, in.Project.ID, id)
	if db.IsMissing(err) {
		return Request{}, errNoRequest
	}
	return seenBy(in, row)[0], err
}

// Find returns one of the project's requests.
func (s *Service) Find(ctx context.Context, in access.Scope, id db.ID) (Request, error) {
	return find(ctx, s.Store.Queries, in, id)
}

// Pending returns the project's open requests. The oldest come first, so a new
// one never takes the place of the one that a person is about to decide.
func (s *Service) Pending(ctx context.Context, in access.Scope) ([]Request, error) {
	rows, err := s.Store.PendingApprovals(ctx, in.Project.ID)
	return seenBy(in, rows...), err
}

// Decided returns a page of the requests that people were asked, newest first.
func (s *Service) Decided(ctx context.Context, in access.Scope, before db.ID) (db.Page[Request], error) {
	rows, err := s.Store.DecidedApprovals(ctx, in.Project.ID, before.OrNewest(), pageSize+1)
	return pageOf(seenBy(in, rows...)), err
}

// DecidedOn is Decided for one task.
func (s *Service) DecidedOn(ctx context.Context, in access.Scope, task db.Task, before db.ID) (db.Page[Request], error) {
	rows, err := s.Store.TaskApprovals(ctx, task.ID, before.OrNewest(), pageSize+1)
	return pageOf(seenBy(in, rows...)), err
}

func pageOf(requests []Request) db.Page[Request] {
	return db.PageOf(requests, pageSize, func(r Request) string { return r.ID.String() })
}

// OnTask is what a task's page shows of its approvals.
type OnTask struct {
	db.TaskApprovalTallyRow
	Pending []Request
}

// OnTask counts a task's requests and returns the open ones.
func (s *Service) OnTask(ctx context.Context, in access.Scope, task db.Task) (on OnTask, err error) {
	if on.TaskApprovalTallyRow, err = s.Store.TaskApprovalTally(ctx, task.ID); err != nil || on.Asked == on.Allowed+on.Declined {
		return on, err
	}
	pending, err := s.Pending(ctx, in)
	for _, request := range pending {
		if request.TaskID == task.ID {
			on.Pending = append(on.Pending, request)
		}
	}
	return on, err
}
