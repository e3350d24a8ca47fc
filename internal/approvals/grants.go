package approvals

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/live"
	"belay/internal/words"
	"belay/internal/work"
)

// Grant is a standing permission as one person sees it.
type Grant struct {
	db.Grant
	// Task is the key of the task that it is limited to, if it is.
	Task        string
	MayWithdraw bool
}

func grant(ctx context.Context, tx *db.Tx, in access.Scope, request Request, reach Reach) error {
	given := db.CreateGrantParams{
		ProjectID: in.Project.ID, OwnerID: request.owner, ScopeKey: request.ScopeKey, Label: request.ScopeLabel,
		GrantedBy: in.Name, CreatedAt: tx.Now,
	}
	if reach == ForTask {
		given.TaskID = request.TaskID
		return tx.CreateGrant(ctx, given)
	}
	if err := tx.CreateGrant(ctx, given); err != nil {
		return err
	}
	return feed.ProjectActivity(ctx, tx, in, "always allowed "+words.Clip(given.Label, feedExcerpt))
}

// Grants returns those that can still apply, newest first.
func (s *Service) Grants(ctx context.Context, in access.Scope) ([]Grant, error) {
	rows, err := s.Store.StandingGrants(ctx, in.Project.ID)
	grants := make([]Grant, len(rows))
	for i, row := range rows {
		grants[i] = Grant{Grant: row.Grant, MayWithdraw: mayDecide(in, row.Grant.OwnerID)}
		if row.TaskNumber.Valid {
			grants[i].Task = work.Key(in.Project, row.TaskNumber.Int64)
		}
	}
	return grants, err
}

// Withdraw ends a grant at once, also for a call that it allowed ahead of time.
func (s *Service) Withdraw(ctx context.Context, in access.Scope, id db.ID) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		grant, err := tx.DeleteGrant(ctx, in.Project.ID, id)
		switch {
		case db.IsMissing(err):
			return api.Errorf(api.NotFound, "That grant was withdrawn already.")
		case err != nil:
			return err
		case !mayDecide(in, grant.OwnerID):
			return api.Errorf(api.Forbidden, "Only those who could give this grant can withdraw it.")
		}
		if err := tx.VoidGrantedApprovals(ctx, in.Project.ID, grant.ScopeKey); err != nil {
			return err
		}
		s.Hub.Announce(tx, in.Project.ID, live.Approvals)
		return feed.ProjectActivity(ctx, tx, in, "withdrew the grant for "+words.Clip(grant.Label, feedExcerpt))
	})
}
