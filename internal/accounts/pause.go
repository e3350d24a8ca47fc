package accounts

import (
	"context"

	"belay/db"
	"belay/internal/access"
	"belay/internal/live"
)

// PauseAgent keeps new tasks from an agent until it is resumed.
func (s *Service) PauseAgent(ctx context.Context, in access.Scope, id db.ID) error {
	return s.manageAgent(ctx, in, id, "pause it", func(tx *db.Tx, in access.Scope, agent Agent) error {
		if agent.IsPaused {
			return nil
		}
		if err := tx.PauseAgent(ctx, id); err != nil {
			return err
		}
		s.Hub.Announce(tx, in.Project.ID, live.Agents, live.Tasks)
		return record(ctx, tx, in, "paused the agent %s", agent.Name)
	})
}

// ResumeAgent ends a pause, or a wait for the provider's usage limit.
func (s *Service) ResumeAgent(ctx context.Context, in access.Scope, id db.ID) error {
	return s.manageAgent(ctx, in, id, "resume it", func(tx *db.Tx, in access.Scope, agent Agent) error {
		if !agent.IsPaused && !agent.IsLimited {
			return nil
		}
		if err := tx.ResumeAgent(ctx, id); err != nil {
			return err
		}
		s.Hub.Announce(tx, in.Project.ID, live.Agents, live.Tasks)
		return record(ctx, tx, in, "resumed the agent %s", agent.Name)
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
