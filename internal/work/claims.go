package work

import (
	"cmp"
	"context"
	"slices"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
)

// The ways in which a claim ends.
const (
	reported = "reported"
	released = "released"
	lapsed   = "lapsed" // its lease ran out; the holder may still take the task back
	taken    = "taken"  // by a person, or with the agent's token
)

// reworkConsidered bounds how far down the rework an agent looks for its own.
const reworkConsidered = 100

// Claim gives the conversation the task that it holds already, or else the most
// urgent one that it may take. It returns false when there is none.
func (s *Service) Claim(ctx context.Context, in access.Scope, request api.ClaimRequest) (api.Task, bool, error) {
	if err := in.RequireAgent("claim a task"); err != nil {
		return api.Task{}, false, err
	}
	id, err := writeOnce(ctx, s, in, call[string]{"claim", "", in.Conversation}, func(op operation) (db.ID, error) {
		held, err := op.tx.LiveClaimOfConversation(ctx, op.Agent, op.Conversation)
		if err == nil {
			return held.TaskID, op.renew(held)
		} else if !db.IsMissing(err) {
			return 0, err
		}
		_, task, err := queueOf(ctx, op.tx.Queries, op.Scope, op.tx.Now)
		if err == nil && (task.ID != 0 || request.Hooked) {
			err = op.noteHook(request.Hooked)
		}
		if err != nil || task.ID == 0 {
			return 0, err
		}
		return task.ID, op.take(task, api.InProgress)
	})
	if err != nil || id == 0 {
		return api.Task{}, false, err
	}
	task, err := s.Store.TaskByID(ctx, id)
	if err != nil {
		return api.Task{}, false, err
	}
	brief, err := s.Brief(ctx, in, Key(in.Project, task.Number))
	return brief, true, err
}

// noteHook raises or clears the Agents page's warning about the agent's hook.
func (op operation) noteHook(isHeard bool) error {
	changed, err := op.tx.SetHookSilent(op.ctx, !isHeard, op.Agent)
	if changed > 0 {
		op.hub.Announce(op.tx, op.Project.ID, live.Agents)
	}
	return err
}

// nextTask picks by priority. Within one, the agent's own rework comes first,
// and another agent's last, so that it waits for that agent but never sticks.
func nextTask(ctx context.Context, q *db.Queries, in access.Scope, isAssignedOnly bool) (db.Task, error) {
	ready := db.NextReadyTasksParams{
		ProjectID: in.Project.ID, OwnerID: in.User, IsAssignedOnly: isAssignedOnly, AgentID: in.Agent, Conversation: in.Conversation, Most: 1,
	}
	fresh, err := q.NextReadyTasks(ctx, ready)
	if err != nil {
		return db.Task{}, err
	}
	ready.IsRework, ready.Most = true, reworkConsidered
	rework, err := q.NextReadyTasks(ctx, ready)
	candidates := slices.Concat(fresh, rework)
	if err != nil || len(candidates) == 0 {
		return db.Task{}, err
	}
	preference := func(task db.Task) int {
		switch {
		case !task.IsRework:
			return 1
		case task.AgentID == in.Agent:
			return 0
		}
		return 2
	}
	return slices.MinFunc(candidates, func(a, b db.Task) int {
		return cmp.Or(cmp.Compare(a.Priority, b.Priority), cmp.Compare(preference(a), preference(b)))
	}), nil
}

func (op operation) take(task db.Task, status api.Status) error {
	if err := op.tx.CreateClaim(op.ctx, db.CreateClaimParams{
		TaskID: task.ID, AgentID: op.Agent, Conversation: op.Conversation, StartedAt: op.tx.Now, EndsAt: op.tx.Now.Plus(api.LeaseLife),
	}); err != nil {
		return err
	}
	task.AgentID = op.Agent
	return op.move(task, status, "")
}

func (op operation) renew(claim db.Claim) error {
	return op.tx.RenewClaim(op.ctx, op.tx.Now.Plus(api.LeaseLife), claim.ID)
}

// endClaim ends the task's live claim, if it has one.
func (op operation) endClaim(task db.Task, ending string) error {
	return op.tx.EndClaim(op.ctx, db.EndClaimParams{TaskID: task.ID, Ending: ending, EndsAt: op.tx.Now})
}

// failClaim is endClaim for an attempt that counts towards maxAttempts.
func (op operation) failClaim(task db.Task, ending string) error {
	return op.tx.EndClaim(op.ctx, db.EndClaimParams{TaskID: task.ID, Ending: ending, IsFailed: true, EndsAt: op.tx.Now})
}

// Renew extends the conversation's lease on a task.
func (s *Service) Renew(ctx context.Context, in access.Scope, key string) error {
	var lost error
	err := s.write(ctx, in, func(op operation) error {
		_, err := op.hold(key)
		if api.HasCode(err, api.ClaimLost) {
			// Commit all the same: the holder was only asleep, which is no failed attempt.
			lost, err = err, nil
		}
		return err
	})
	return cmp.Or(err, lost)
}

// hold returns the task if the conversation holds it, renewing the lease. After
// a lapse it takes the task back if that is still free. Otherwise it is ClaimLost.
func (op operation) hold(key string) (db.Task, error) {
	if err := op.RequireAgent("work on a claimed task"); err != nil {
		return db.Task{}, err
	}
	task, err := op.find(key)
	if err != nil {
		return task, err
	}
	claim, err := op.tx.LastClaimOfConversation(op.ctx, task.ID, op.Agent, op.Conversation)
	switch {
	case db.IsMissing(err):
		return task, api.Errorf(api.ClaimLost, "This conversation has not claimed %s.", op.key(task))
	case err != nil:
		return task, err
	case claim.Ending == "":
		return task, op.renew(claim)
	case claim.Ending == lapsed:
		return op.takeBack(task, claim)
	}
	return task, op.errLost(task)
}

func (op operation) takeBack(task db.Task, claim db.Claim) (db.Task, error) {
	if err := op.tx.ExcuseClaim(op.ctx, claim.ID); err != nil {
		return task, err
	}
	last, err := op.tx.LastClaimOfTask(op.ctx, task.ID)
	if err != nil {
		return task, err
	}
	// With no claim since, the task is where the lapse left it, even if that is Blocked.
	isFree := last.ID == claim.ID || task.Status == api.Queued
	if _, err := op.tx.LiveClaimOfConversation(op.ctx, op.Agent, op.Conversation); !isFree || !db.IsMissing(err) {
		return task, cmp.Or(ignoreMissing(err), op.errLost(task))
	}
	status := api.InProgress
	if task.Status == api.Waiting {
		status = api.Waiting
	}
	if err := op.take(task, status); err != nil {
		return task, err
	}
	return op.tx.TaskByID(op.ctx, task.ID)
}

func (op operation) errLost(task db.Task) error {
	return api.Errorf(api.ClaimLost, "%s is no longer yours (its status is %q). Stop working on it.", op.key(task), task.Status)
}
