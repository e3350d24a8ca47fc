package handlers

import (
	"net/url"

	"github.com/gofiber/fiber/v2"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/views"
)

func (s *Server) agentRoutes(r routes) {
	r.project.Get("/agents", s.inProject(s.agentsPage))
	r.project.Post("/agents", s.inProject(s.addAgent))
	r.project.Get("/agents/:agent", s.inProject(s.agentPage))
	r.project.Post("/agents/:agent", s.inProject(s.editAgent))
	r.project.Get("/agents/:agent/connection", s.inProject(s.agentConnection))
	r.project.Post("/agents/:agent/revoke", s.inProject(s.revokeAgent))
	r.project.Post("/agents/:agent/token", s.inProject(s.renewAgent))
}

func (s *Server) agentsPage(c *fiber.Ctx, in access.Scope) error {
	return s.showAgents(c, in, accounts.IssuedToken{})
}

// showAgents also answers the forms that make a token. A redirect would have
// to carry the token in an address or a cookie.
func (s *Server) showAgents(c *fiber.Ctx, in access.Scope, issued accounts.IssuedToken) (err error) {
	ctx, page := c.UserContext(), views.AgentsPage{In: in, URL: s.URL, Issued: issued}
	if page.Agents, err = s.Accounts.Agents(ctx, in); err != nil {
		return err
	}
	if page.Draft, err = s.Accounts.SuggestAgent(ctx, in); err != nil {
		return err
	}
	if page.Roles, err = s.Store.WorkingRolesOf(ctx, in.Project.ID, in.User); err != nil {
		return err
	}
	return s.renderAs(c, in.Path("agents"), views.Agents(page))
}

func (s *Server) addAgent(c *fiber.Ctx, in access.Scope) error {
	issued, err := s.Accounts.AddAgent(c.UserContext(), in, agentDraft(formOf(c)))
	if err != nil {
		return err
	}
	return s.showAgents(c, in, issued)
}

func (s *Server) renewAgent(c *fiber.Ctx, in access.Scope) error {
	issued, err := s.Accounts.RenewAgent(c.UserContext(), in, parseID(c.Params("agent")), parseID(formOf(c).Get("replaces")))
	if err != nil {
		return err
	}
	return s.showAgents(c, in, issued)
}

func (s *Server) revokeAgent(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Accounts.RevokeAgent(c.UserContext(), in, parseID(c.Params("agent"))), "Token revoked. The agent is cut off.")
}

func (s *Server) agentPage(c *fiber.Ctx, in access.Scope) error {
	agent, err := s.Accounts.Agent(c.UserContext(), in, parseID(c.Params("agent")))
	if err != nil {
		return err
	}
	ownersRoles, err := s.Store.WorkingRolesOf(c.UserContext(), in.Project.ID, agent.OwnerID)
	if err != nil {
		return err
	}
	billings, err := s.Costs.Billings(c.UserContext(), in)
	if err != nil {
		return err
	}
	return s.render(c, views.Agent(in, agent, ownersRoles, billings[agent.ID]))
}

func (s *Server) agentConnection(c *fiber.Ctx, in access.Scope) error {
	agent, err := s.Accounts.Agent(c.UserContext(), in, parseID(c.Params("agent")))
	if err != nil {
		return err
	}
	return s.render(c, views.ConnectionStep(in, agent))
}

func (s *Server) editAgent(c *fiber.Ctx, in access.Scope) error {
	if err := s.Accounts.EditAgent(c.UserContext(), in, parseID(c.Params("agent")), agentDraft(formOf(c))); err != nil {
		return err
	}
	return s.goTo(c, in.Path("agents"), "Agent saved.")
}

func agentDraft(form url.Values) accounts.AgentDraft {
	return accounts.AgentDraft{Name: form.Get("name"), Program: form.Get("program"), Roles: chosenRoles(form), IsAssignedOnly: form.Get("assigned_only") != ""}
}

func chosenRoles(form url.Values) []db.ID {
	var roles []db.ID
	for _, text := range form["role"] {
		if text != "" {
			roles = append(roles, parseID(text))
		}
	}
	return roles
}
