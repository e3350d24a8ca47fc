package approvals

import (
	"cmp"
	"context"
	"fmt"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/guard"
	"belay/internal/notice"
	"belay/internal/words"
)

// Intent completes "The agent asks to".
func Intent(request db.Approval) string {
	switch request.Kind {
	case guard.Shell, guard.ForeignShell:
		return "run a command"
	case guard.Write:
		return "change " + words.Count(max(request.ChangeFiles, 1), "file")
	case guard.Read:
		return "read"
	case guard.Fetch:
		return "fetch an address"
	}
	return "use a tool"
}

// Measure gives the statistics of a file tool's write.
func Measure(request db.Approval) string {
	return fmt.Sprintf("%s, %s added, %d removed, %s",
		words.Count(request.ChangeFiles, "file"), words.Count(request.ChangeAdded, "line"), request.ChangeRemoved, words.Count(request.ChangeBytes, "byte"))
}

// tellOwner tells the agent's owner now, and the managers halfway to expiry.
func (s *Service) tellOwner(ctx context.Context, tx *db.Tx, in access.Scope, request db.Approval) error {
	return notice.At(ctx, tx, s.Hub).Tell(notice.Notice{
		Kind: notice.Approval, Project: request.ProjectID, Task: request.TaskID, Subject: request.ID,
		Headline: in.Name + " asks to " + Intent(request), Detail: cmp.Or(request.Command, request.Tool),
		Expires: request.ExpiresAt, Widens: tx.Now.Plus(request.ExpiresAt.Sub(tx.Now.Time) / 2),
	}, in.User)
}

func (v verdict) outcome(actor access.Actor) string {
	switch {
	case v.state == api.ApprovalExpired:
		return "Expired with no answer"
	case v.reach == ByExpiry:
		return "Allowed as time ran out"
	case v.state == api.ApprovalAllowed:
		return "Allowed by " + actor.Name
	}
	return "Declined by " + actor.Name
}
