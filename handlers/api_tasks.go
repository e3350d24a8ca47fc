package handlers

import (
	"strings"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/work"
)

func (s *Server) taskAPIRoutes(r routes) {
	r.api.Post("/tasks", s.withToken(withProse(s.apiCreateTask)))
	r.api.Get("/tasks", s.withToken(s.apiListTasks))
	r.api.Get("/tasks/:key", s.withToken(s.apiTask))
	r.api.Patch("/tasks/:key", s.withToken(withBody(s.apiEditTask)))
	r.api.Post("/tasks/:key/comments", s.withToken(withProse(s.apiComment)))
	r.api.Get("/tasks/:key/news", s.withToken(s.apiNews))

	r.api.Post("/claims", s.withToken(withBody(s.apiClaim)))
	r.api.Post("/tasks/:key/renew", s.withToken(s.apiRenew))
	r.api.Post("/tasks/:key/report", s.withToken(withProse(s.apiReport)))
	r.api.Post("/tasks/:key/release", s.withToken(withProse(s.apiRelease)))

	r.api.Post("/tasks/:key/questions", s.withToken(withProse(s.apiAsk)))
	r.api.Get("/questions/:id", s.withToken(s.apiQuestion))
	r.api.Get("/documents/:id", s.withToken(s.apiDocument))
	r.api.Post("/notes", s.withToken(withProse(s.apiRemember)))
}

func (s *Server) apiCreateTask(c *fiber.Ctx, in access.Scope, body api.NewTask) error {
	assignee, err := work.RoleOrPerson(body.Role, body.Assignee)
	if err != nil {
		return err
	}
	task, err := s.Work.Create(c.UserContext(), in, work.Draft{Status: body.Status, Fields: work.Fields{
		Title: body.Title, Description: body.Description, Type: body.Type, Priority: body.Priority,
		Assignee: assignee, BlockedBy: strings.Join(body.BlockedBy, ","),
		Access: work.AccessOf(body.ReadOnly), Folders: strings.Join(body.Folders, ","),
	}}, nil)
	if err != nil {
		return err
	}
	return replyJSON(c.Status(fiber.StatusCreated))(s.Work.Brief(c.UserContext(), in, work.Key(in.Project, task.Number)))
}

func (s *Server) apiListTasks(c *fiber.Ctx, in access.Scope) error {
	page, err := s.Work.List(c.UserContext(), in, taskFilter(c))
	list := api.TaskList{Tasks: make([]api.TaskSummary, len(page.Rows)), Next: page.Next}
	for i, row := range page.Rows {
		list.Tasks[i] = s.Work.Summary(in, row)
	}
	return replyJSON(c)(list, err)
}

func (s *Server) apiTask(c *fiber.Ctx, in access.Scope) error {
	return replyJSON(c)(s.Work.Brief(c.UserContext(), in, c.Params("key")))
}

func (s *Server) apiEditTask(c *fiber.Ctx, in access.Scope, body api.TaskEdit) error {
	if err := s.Work.Patch(c.UserContext(), in, c.Params("key"), body); err != nil {
		return err
	}
	return s.apiTask(c, in)
}

func (s *Server) apiComment(c *fiber.Ctx, in access.Scope, body api.NewComment) error {
	return replyEmpty(c, s.Work.Comment(c.UserContext(), in, c.Params("key"), body.Body))
}

func (s *Server) apiNews(c *fiber.Ctx, in access.Scope) error {
	return replyJSON(c)(s.Work.News(c.UserContext(), in, c.Params("key"), int64(parseID(c.Query("after")))))
}

func (s *Server) apiClaim(c *fiber.Ctx, in access.Scope, body api.ClaimRequest) error {
	task, found, err := s.Work.Claim(c.UserContext(), in, body)
	if !found {
		return replyEmpty(c, err)
	}
	return replyJSON(c)(api.Claim{Task: task}, err)
}

func (s *Server) apiRenew(c *fiber.Ctx, in access.Scope) error {
	return replyEmpty(c, s.Work.Renew(c.UserContext(), in, c.Params("key")))
}

func (s *Server) apiReport(c *fiber.Ctx, in access.Scope, body api.Report) error {
	return replyEmpty(c, s.Work.Report(c.UserContext(), in, c.Params("key"), body))
}

func (s *Server) apiRelease(c *fiber.Ctx, in access.Scope, body api.Release) error {
	return replyEmpty(c, s.Work.Release(c.UserContext(), in, c.Params("key"), body))
}

func (s *Server) apiAsk(c *fiber.Ctx, in access.Scope, body api.NewQuestion) error {
	return replyJSON(c.Status(fiber.StatusCreated))(s.Work.Ask(c.UserContext(), in, c.Params("key"), body))
}

func (s *Server) apiQuestion(c *fiber.Ctx, in access.Scope) error {
	return replyJSON(c)(s.Work.AwaitAnswer(c.UserContext(), in, parseID(c.Params("id")), waitOf(c)))
}

func (s *Server) apiDocument(c *fiber.Ctx, in access.Scope) error {
	return replyJSON(c)(s.Work.BriefDocument(c.UserContext(), in, parseID(c.Params("id"))))
}

func (s *Server) apiRemember(c *fiber.Ctx, in access.Scope, body api.NewNote) error {
	return replyEmpty(c, s.Work.Remember(c.UserContext(), in, body.Text))
}
