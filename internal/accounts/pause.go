package accounts

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/live"
)

// PauseAgent keeps new tasks from an agent, or lets it take them again. Either
// ends a wait for its provider's usage limit.
func (s *Service) PauseAgent(ctx context.Context, in access.Scope, id db.ID, isPaused bool) error {
	return s.manageAgent(ctx, in, id, "pause or resume it", func(tx *db.Tx, in access.Scope, agent Agent) error {
		if err := tx.SetAgentPause(ctx, isPaused, id); err != nil {
			return err
		}
		s.Hub.Announce(tx, in.Project.ID, live.Agents, live.Tasks)
		switch {
		case isPaused && !agent.IsPaused:
			return record(ctx, tx, in, "paused the agent %s", agent.Name)
		case !isPaused && (agent.IsPaused || agent.IsLimited):
			return record(ctx, tx, in, "resumed the agent %s", agent.Name)
		}
		return nil
	})
}

func setAssignedOnly(ctx context.Context, tx *db.Tx, in access.Scope, agent Agent, isAssignedOnly bool) error {
	if isAssignedOnly == agent.IsAssignedOnly {
		return nil
	}
	if err := tx.SetAgentAssignedOnly(ctx, isAssignedOnly, agent.ID); err != nil {
		return err
	}
	if isAssignedOnly {
		return record(ctx, tx, in, "limited the agent %s to tasks assigned to %s", agent.Name, agent.Owner)
	}
	return record(ctx, tx, in, "let the agent %s take unassigned tasks again", agent.Name)
}
