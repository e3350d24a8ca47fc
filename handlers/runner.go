package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/api"
)

// runnerRoutes are for agents that work unattended, and for steering them.
func (s *Server) runnerRoutes(r routes) {
	r.api.Get("/queue", s.withToken(s.apiQueue))
	r.api.Post("/agent/limit", s.withToken(withBody(s.apiUsageLimit)))
	r.api.Get("/tasks/:key/claim", s.withToken(s.apiStanding))
	r.api.Post("/tasks/:key/switch", s.withToken(withProse(s.apiAskToWrite)))

	r.project.Post("/agents/:agent/pause", s.inProject(s.pauseAgent))
	r.project.Post("/agents/:agent/resume", s.inProject(s.resumeAgent))
}

func (s *Server) apiQueue(c *fiber.Ctx, in access.Scope) error {
	return replyJSON(c)(s.Work.AwaitQueue(c.UserContext(), in, api.QueueState(c.Query("known")), waitOf(c)))
}

func (s *Server) apiUsageLimit(c *fiber.Ctx, in access.Scope, body api.UsageLimit) error {
	return replyEmpty(c, s.Work.NoteUsageLimit(c.UserContext(), in, body))
}

func (s *Server) apiStanding(c *fiber.Ctx, in access.Scope) error {
	return replyJSON(c)(s.Work.AwaitStanding(c.UserContext(), in, c.Params("key"), int64(c.QueryInt("version")), waitOf(c)))
}

func (s *Server) apiAskToWrite(c *fiber.Ctx, in access.Scope, body api.SwitchRequest) error {
	return replyJSON(c)(s.Work.AskToWrite(c.UserContext(), in, c.Params("key"), body))
}

func (s *Server) pauseAgent(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Accounts.PauseAgent(c.UserContext(), in, parseID(c.Params("agent"))), "Paused. It finishes what it holds, and takes nothing new.")
}

func (s *Server) resumeAgent(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Accounts.ResumeAgent(c.UserContext(), in, parseID(c.Params("agent"))), "It takes tasks again.")
}
