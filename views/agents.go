package views

import (
	"fmt"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
)

const agentsAboveTheFold = 3

// AgentsPage is a project's agents, and the form that adds one.
type AgentsPage struct {
	In     access.Scope
	URL    string
	Agents []accounts.Agent
	// Draft fills the form, and Roles are the ones that it offers.
	Draft accounts.AgentDraft
	Roles []db.Role
	// Issued is set only in the reply to the form that made a token.
	Issued accounts.IssuedToken
}

// initCommand names only a known program: the agent itself says which it runs
// in, and its words must not reach a line that its owner pastes into a shell.
func (p AgentsPage) initCommand(agent accounts.Agent) string {
	program, _ := accounts.ProgramOf(agent.Program)
	return fmt.Sprintf("belay-agent init --url %s --agent %s", p.URL, program.Kind)
}

// inOrder puts revoked agents last.
func (p AgentsPage) inOrder() []accounts.Agent {
	var inUse, revoked []accounts.Agent
	for _, agent := range p.Agents {
		if agent.State == accounts.Revoked {
			revoked = append(revoked, agent)
		} else {
			inUse = append(inUse, agent)
		}
	}
	return append(inUse, revoked...)
}

func programOptions() []option {
	options := make([]option, len(accounts.Programs))
	for i, program := range accounts.Programs {
		options[i] = option{value: program.Kind, label: program.Name}
	}
	return options
}

func programName(kind string) string {
	if program, isKnown := accounts.ProgramOf(kind); isKnown {
		return program.Name
	}
	return kind
}

func roleIDs(roles []db.Role) []db.ID {
	ids := make([]db.ID, len(roles))
	for i, role := range roles {
		ids[i] = role.ID
	}
	return ids
}

func agentPath(in access.Scope, agent accounts.Agent, parts ...string) string {
	return in.Path(append([]string{"agents", agent.ID.String()}, parts...)...)
}
