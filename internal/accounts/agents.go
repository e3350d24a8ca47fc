package accounts

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/feed"
	"belay/internal/input"
	"belay/internal/live"
)

// Program is a coding agent that belay-agent can connect.
type Program struct {
	Kind, Name string
}

// Programs are the ones that the Agents page offers. The first is the default.
var Programs = []Program{
	{"claude-code", "Claude Code"}, {"codex", "Codex"}, {"opencode", "OpenCode"}, {"gemini", "Gemini CLI"}, {"cursor", "Cursor"},
}

// ProgramOf returns the program of that kind, or else the default.
func ProgramOf(kind string) (program Program, isKnown bool) {
	i := slices.IndexFunc(Programs, func(p Program) bool { return p.Kind == kind })
	return Programs[max(i, 0)], i >= 0
}

// AgentDraft is what a person chooses about an agent.
type AgentDraft struct {
	Name    string
	Program string
	Roles   []db.ID
	// IsAssignedOnly limits it to the tasks that are assigned to its owner. A new agent is not.
	IsAssignedOnly bool
}

// IssuedToken is an agent's new token. It can never be shown again.
type IssuedToken struct {
	Agent db.ID
	Token string
}

// SuggestAgent returns a free name, and the person's working roles.
func (s *Service) SuggestAgent(ctx context.Context, in access.Scope) (AgentDraft, error) {
	return suggestAgent(ctx, s.Store.Queries, in)
}

func suggestAgent(ctx context.Context, q *db.Queries, in access.Scope) (AgentDraft, error) {
	others, err := q.ProjectAgents(ctx, in.Project.ID)
	if err != nil {
		return AgentDraft{}, err
	}
	draft := AgentDraft{Program: Programs[0].Kind}
	for n := len(others) + 1; draft.Name == "" || isNameTaken(others, draft.Name, 0); n++ {
		draft.Name = fmt.Sprintf("Agent %d", n)
	}
	roles, err := q.WorkingRolesOf(ctx, in.Project.ID, in.User)
	for _, role := range roles {
		draft.Roles = append(draft.Roles, role.ID)
	}
	return draft, err
}

// AddAgent makes an agent that the person owns.
func (s *Service) AddAgent(ctx context.Context, in access.Scope, draft AgentDraft) (issued IssuedToken, err error) {
	err = in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		issued, err = s.addAgent(ctx, tx, in, draft)
		return err
	})
	return issued, err
}

func (s *Service) addAgent(ctx context.Context, tx *db.Tx, in access.Scope, draft AgentDraft) (IssuedToken, error) {
	if _, isKnown := ProgramOf(draft.Program); !isKnown {
		return IssuedToken{}, api.Invalidf("program", "Choose the program that the agent runs in.")
	}
	name, err := freeAgentName(ctx, tx, in, draft.Name, 0)
	if err != nil {
		return IssuedToken{}, err
	}
	agent, err := tx.CreateAgent(ctx, db.CreateAgentParams{
		ProjectID: in.Project.ID, OwnerID: in.User, Name: name, Program: draft.Program, CreatedAt: tx.Now,
	})
	if err != nil {
		return IssuedToken{}, err
	}
	if _, err := setAgentRoles(ctx, tx, in, agent, in.User, draft.Roles); err != nil {
		return IssuedToken{}, err
	}
	return s.issueAgentToken(ctx, tx, in, agent, "added the agent "+name)
}

// EditAgent changes an agent's name and which tasks it takes.
func (s *Service) EditAgent(ctx context.Context, in access.Scope, id db.ID, draft AgentDraft) error {
	return s.manageAgent(ctx, in, id, "edit it", func(tx *db.Tx, in access.Scope, agent Agent) error {
		name, err := freeAgentName(ctx, tx, in, draft.Name, id)
		if err != nil {
			return err
		}
		roles, err := setAgentRoles(ctx, tx, in, id, agent.OwnerID, draft.Roles)
		if err != nil {
			return err
		}
		s.Hub.Announce(tx, in.Project.ID, live.Agents, live.Rules, live.Tasks)
		if name != agent.Name {
			if err := record(ctx, tx, in, "renamed the agent %s to %s", agent.Name, name); err != nil {
				return err
			}
		}
		if !slices.Equal(roles, agent.Roles) {
			if err := record(ctx, tx, in, "gave the agent %s %s", name, describeRoles(roles)); err != nil {
				return err
			}
		}
		if err := setAssignedOnly(ctx, tx, in, agent, draft.IsAssignedOnly); err != nil {
			return err
		}
		return tx.RenameAgent(ctx, name, id)
	})
}

// RevokeAgent ends the agent's token for good. Revoking twice is harmless.
func (s *Service) RevokeAgent(ctx context.Context, in access.Scope, id db.ID) error {
	return s.manageAgent(ctx, in, id, "revoke its token", func(tx *db.Tx, in access.Scope, agent Agent) error {
		return s.revokeAgent(ctx, tx, in, agent.ProjectAgentsRow)
	})
}

// RenewAgent gives an agent a new token in place of the one with the id
// replaced, which is zero for a revoked agent. Naming it keeps a form that is
// sent twice from cutting off the agent that was just connected.
func (s *Service) RenewAgent(ctx context.Context, in access.Scope, id, replaced db.ID) (issued IssuedToken, err error) {
	err = s.manageAgent(ctx, in, id, "manage it", func(tx *db.Tx, in access.Scope, agent Agent) error {
		if !agent.IsOwn(in) {
			return api.Errorf(api.Forbidden, "Only %s can make a new token for %s, since it acts in their name.", agent.Owner, agent.Name)
		}
		if agent.TokenID != replaced {
			return api.Errorf(api.Conflict, "The token of %s changed in the meantime, so no new one was made.", agent.Name)
		}
		if err := s.revokeAgent(ctx, tx, in, agent.ProjectAgentsRow); err != nil {
			return err
		}
		issued, err = s.issueAgentToken(ctx, tx, in, id, "made a new token for "+agent.Name)
		return err
	})
	return issued, err
}

func (s *Service) manageAgent(ctx context.Context, in access.Scope, id db.ID, action string, op func(*db.Tx, access.Scope, Agent) error) error {
	return in.Write(ctx, s.Store, func(tx *db.Tx, in access.Scope) error {
		agent, err := findAgent(ctx, tx.Queries, in.Project.ID, id, tx.Now)
		if err != nil {
			return err
		}
		if !agent.MayManage(in) {
			return api.Errorf(api.Forbidden, "Only an agent's owner, the project's managers and the organisation's owners and admins can %s.", action)
		}
		return op(tx, in, agent)
	})
}

func (s *Service) revokeAgent(ctx context.Context, tx *db.Tx, in access.Scope, agent db.ProjectAgentsRow) error {
	if agent.TokenID == 0 {
		return nil
	}
	if err := tx.RevokeToken(ctx, tx.Now, agent.TokenID); err != nil {
		return err
	}
	if err := s.Approvals.DropAgent(ctx, tx, in, agent.ID); err != nil {
		return err
	}
	if err := s.Work.TakeFromAgent(ctx, tx, in, agent.ID); err != nil {
		return err
	}
	s.Hub.Announce(tx, in.Project.ID, live.Agents, live.Rules)
	return record(ctx, tx, in, "revoked the token of %s", agent.Name)
}

// issueAgentToken also makes the owner a member, as an admin need not be one yet.
func (s *Service) issueAgentToken(ctx context.Context, tx *db.Tx, in access.Scope, agent db.ID, summary string) (IssuedToken, error) {
	if err := tx.AddProjectMember(ctx, in.Project.ID, in.User); err != nil {
		return IssuedToken{}, err
	}
	if err := record(ctx, tx, in, "%s", summary); err != nil {
		return IssuedToken{}, err
	}
	s.Hub.Announce(tx, in.Project.ID, live.Agents)
	token, err := issueToken(ctx, tx, in, agent, "")
	return IssuedToken{Agent: agent, Token: token}, err
}

// freeAgentName cleans a name. The log and approvals tell agents apart by it.
func freeAgentName(ctx context.Context, tx *db.Tx, in access.Scope, name string, self db.ID) (string, error) {
	others, err := tx.ProjectAgents(ctx, in.Project.ID)
	if err != nil {
		return "", err
	}
	var form input.Form
	if name = form.Line("name", name, maxName); isNameTaken(others, name, self) {
		form.Refuse("name", "This project already has an agent named %s.", name)
	}
	return name, form.Err
}

func isNameTaken(agents []db.ProjectAgentsRow, name string, self db.ID) bool {
	return slices.ContainsFunc(agents, func(a db.ProjectAgentsRow) bool { return a.ID != self && strings.EqualFold(a.Name, name) })
}

func setAgentRoles(ctx context.Context, tx *db.Tx, in access.Scope, agent, owner db.ID, chosen []db.ID) ([]db.Role, error) {
	held, err := tx.WorkingRolesOf(ctx, in.Project.ID, owner)
	if err != nil {
		return nil, err
	}
	roles, ok := pickRoles(held, chosen)
	if !ok {
		return nil, api.Invalidf("role", "An agent can hold only the working roles that its owner holds.")
	}
	if err := tx.ClearAgentRoles(ctx, agent); err != nil {
		return nil, err
	}
	for _, role := range roles {
		if err := tx.GiveAgentRole(ctx, agent, owner, role.ID); err != nil {
			return nil, err
		}
	}
	return roles, nil
}

// record adds a change in the project to the activity page.
func record(ctx context.Context, tx *db.Tx, in access.Scope, format string, args ...any) error {
	return feed.ProjectActivity(ctx, tx, in, fmt.Sprintf(format, args...))
}
