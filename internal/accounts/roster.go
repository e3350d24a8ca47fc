package accounts

import (
	"context"
	"slices"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
)

// awayAfter is how long an agent may be silent and still count as connected.
const awayAfter = 10 * time.Minute

// AgentState says whether an agent can be reached.
type AgentState int

// The states of an agent.
const (
	NotSetUp AgentState = iota // its token was never used
	Connected
	Away
	Revoked
)

// Agent is an agent with its roles and the tasks that it holds.
type Agent struct {
	db.ProjectAgentsRow
	State AgentState
	// IsLimited is true while it waits for the end of its provider's usage limit.
	IsLimited bool
	Roles     []db.Role
	Tasks     []db.ProjectAgentTasksRow
}

// MayManage reports whether the actor may edit the agent and revoke its token.
func (a Agent) MayManage(in access.Scope) bool { return a.IsOwn(in) || in.Leads }

// MayBeUnguarded reports whether the agent can still work, and took its last task
// with no sign of its hook.
func (a Agent) MayBeUnguarded() bool { return a.IsHookSilent && a.State != Revoked }

// IsOwn reports whether the actor is the agent's owner.
func (a Agent) IsOwn(in access.Scope) bool { return in.InPerson() && a.OwnerID == in.User }

// Agents lists the project's agents, oldest first.
func (s *Service) Agents(ctx context.Context, in access.Scope) ([]Agent, error) {
	return agentsOf(ctx, s.Store.Queries, in.Project.ID, s.Store.Now())
}

// Agent returns one of the project's agents.
func (s *Service) Agent(ctx context.Context, in access.Scope, id db.ID) (Agent, error) {
	return findAgent(ctx, s.Store.Queries, in.Project.ID, id, s.Store.Now())
}

func findAgent(ctx context.Context, q *db.Queries, project, id db.ID, now db.Time) (Agent, error) {
	agents, err := agentsOf(ctx, q, project, now)
	if err != nil {
		return Agent{}, err
	}
	if i := slices.IndexFunc(agents, func(a Agent) bool { return a.ID == id }); i >= 0 {
		return agents[i], nil
	}
	return Agent{}, api.Errorf(api.NotFound, "This project has no such agent.")
}

func agentsOf(ctx context.Context, q *db.Queries, project db.ID, now db.Time) ([]Agent, error) {
	roles, err := q.ProjectAgentRoles(ctx, project)
	if err != nil {
		return nil, err
	}
	tasks, err := q.ProjectAgentTasks(ctx, project)
	if err != nil {
		return nil, err
	}
	rolesOf, tasksOf := map[db.ID][]db.Role{}, map[db.ID][]db.ProjectAgentTasksRow{}
	for _, held := range roles {
		rolesOf[held.AgentID] = append(rolesOf[held.AgentID], held.Role)
	}
	for _, task := range tasks {
		tasksOf[task.AgentID] = append(tasksOf[task.AgentID], task)
	}
	rows, err := q.ProjectAgents(ctx, project)
	agents := make([]Agent, len(rows))
	for i, row := range rows {
		agents[i] = Agent{ProjectAgentsRow: row, State: stateOf(row, now), IsLimited: row.ResumesAt.After(now.Time), Roles: rolesOf[row.ID], Tasks: tasksOf[row.ID]}
	}
	return agents, err
}

func stateOf(row db.ProjectAgentsRow, now db.Time) AgentState {
	switch {
	case row.TokenID == 0:
		return Revoked
	case row.SeenAt.IsZero():
		return NotSetUp
	case now.Sub(row.SeenAt.Time) > awayAfter:
		return Away
	}
	return Connected
}
