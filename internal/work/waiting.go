package work

import (
	"context"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/live"
)

// AwaitQueue says whether the agent would be given a task, as soon as that is
// other than it knows, or as it stands after the wait.
func (s *Service) AwaitQueue(ctx context.Context, in access.Scope, known api.QueueState, wait time.Duration) (queue api.Queue, err error) {
	if err := in.RequireAgent("wait for a task"); err != nil {
		return queue, err
	}
	err = in.Await(ctx, s.Store, s.Hub, live.Tasks, wait, func() (done bool, err error) {
		queue, _, err = queueOf(ctx, s.Store.Queries, in, s.Store.Now())
		return queue.State != known, err
	})
	return queue, err
}

// queueOf returns the state of an agent's queue, and the task at its head.
func queueOf(ctx context.Context, q *db.Queries, in access.Scope, now db.Time) (api.Queue, db.Task, error) {
	pace, err := q.AgentPace(ctx, in.Agent)
	switch {
	case err != nil:
		return api.Queue{}, db.Task{}, err
	case pace.IsPaused:
		return api.Queue{State: api.QueuePaused}, db.Task{}, nil
	case pace.ResumesAt.After(now.Time):
		return api.Queue{State: api.QueueLimited, ResumesAt: pace.ResumesAt.Time}, db.Task{}, nil
	}
	task, err := nextTask(ctx, q, in, pace.IsAssignedOnly)
	if task.ID == 0 {
		return api.Queue{State: api.QueueEmpty}, task, err
	}
	return api.Queue{State: api.QueueReady}, task, err
}

// AwaitStanding says whether the conversation holds a task, as soon as it does
// not or the task was edited since a version, or else after the wait.
func (s *Service) AwaitStanding(ctx context.Context, in access.Scope, key string, version int64, wait time.Duration) (standing api.Standing, err error) {
	if err := in.RequireAgent("watch a claim"); err != nil {
		return standing, err
	}
	err = in.Await(ctx, s.Store, s.Hub, live.Tasks, wait, func() (bool, error) {
		task, err := Find(ctx, s.Store.Queries, in, key)
		if err != nil {
			return false, err
		}
		claim, err := s.Store.LiveClaimOfTask(ctx, task.ID)
		standing = api.Standing{Held: claim.AgentID == in.Agent && claim.Conversation == in.Conversation, Version: task.Version, Limits: limitsOf(task)}
		return !standing.Held || task.Version != version, ignoreMissing(err)
	})
	return standing, err
}

// NoteUsageLimit keeps tasks from an agent until its provider serves it again.
func (s *Service) NoteUsageLimit(ctx context.Context, in access.Scope, limit api.UsageLimit) error {
	if err := in.RequireAgent("report a usage limit"); err != nil {
		return err
	}
	if most := int64(api.MaxUsagePause.Seconds()); limit.Seconds < 1 || limit.Seconds > most {
		return api.Invalidf("seconds", "The pause must be from 1 to %d seconds.", most)
	}
	return s.write(ctx, in, func(op operation) error {
		op.hub.Announce(op.tx, op.Project.ID, live.Agents, live.Tasks)
		return op.tx.SetAgentResumption(ctx, op.tx.Now.Plus(time.Duration(limit.Seconds)*time.Second), op.Agent)
	})
}
