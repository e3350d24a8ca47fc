package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/api"
	"belay/views"
)

func (s *Server) taskPageRoutes(r routes) {
	task := r.project.Group("/tasks/:key")
	task.Get("/", s.onTask(s.taskFeedTab))
	task.Get("/questions", s.onTask(s.taskQuestionsTab))
	task.Get("/approvals", s.onTask(s.taskApprovalsTab))

	task.Post("/status", s.inProject(s.moveTask))
	task.Post("/comments", s.inProject(s.comment))
	task.Post("/report", s.inProject(s.report))
	task.Post("/accept", s.inProject(s.accept))
	task.Post("/send-back", s.inProject(s.sendBack))
	task.Post("/attachments", s.inProject(s.attach))
	task.Post("/attachments/:id/delete", s.inProject(s.detach))
}

// onTask gives a tab's handler all that stands above the tabs.
func (s *Server) onTask(tab func(*fiber.Ctx, views.TaskCard) error) fiber.Handler {
	return s.inProject(func(c *fiber.Ctx, in access.Scope) (err error) {
		ctx, card := c.UserContext(), views.TaskCard{In: in}
		if card.Detail, err = s.Work.Detail(ctx, in, c.Params("key")); err != nil {
			return err
		}
		if card.Approvals, err = s.Approvals.OnTask(ctx, in, card.Task); err != nil {
			return err
		}
		if card.Costs, err = s.Costs.OnTask(ctx, in, card.Task); err != nil {
			return err
		}
		if card.Status == api.InReview {
			if card.Evidence, err = s.Commands.Evidence(ctx, in, card.Key); err != nil {
				return err
			}
		}
		return tab(c, card)
	})
}

func (s *Server) taskFeedTab(c *fiber.Ctx, card views.TaskCard) error {
	feed, err := s.Work.Feed(c.UserContext(), card.Detail, parseID(c.Query("after")))
	if err != nil {
		return err
	}
	return s.render(c, views.TaskFeed(card, feed))
}

func (s *Server) taskQuestionsTab(c *fiber.Ctx, card views.TaskCard) error {
	return s.render(c, views.TaskQuestions(card))
}

func (s *Server) taskApprovalsTab(c *fiber.Ctx, card views.TaskCard) error {
	decided, err := s.Approvals.DecidedOn(c.UserContext(), card.In, card.Task, parseID(c.Query("after")))
	if err != nil {
		return err
	}
	return s.render(c, views.TaskApprovals(card, decided))
}

func (s *Server) moveTask(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Work.Move(c.UserContext(), in, c.Params("key"), api.Status(formOf(c).Get("status"))), "")
}

func (s *Server) comment(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Work.Comment(c.UserContext(), in, c.Params("key"), formOf(c).Get("comment")), "")
}

func (s *Server) report(c *fiber.Ctx, in access.Scope) error {
	form := formOf(c)
	report := api.Report{Summary: form.Get("summary"), Branch: form.Get("branch"), PullRequest: form.Get("pull_request")}
	return s.backUnless(c, s.Work.Report(c.UserContext(), in, c.Params("key"), report), "Delivered for review.")
}

func (s *Server) accept(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Work.Accept(c.UserContext(), in, c.Params("key")), "Accepted.")
}

func (s *Server) sendBack(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Work.SendBack(c.UserContext(), in, c.Params("key"), formOf(c).Get("reason")), "Sent back to the queue.")
}

func (s *Server) attach(c *fiber.Ctx, in access.Scope) error {
	uploads, err := uploadsOf(c)
	if err != nil {
		return err
	}
	return s.backUnless(c, s.Work.Attach(c.UserContext(), in, c.Params("key"), uploads), "")
}

func (s *Server) detach(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Work.Detach(c.UserContext(), in, c.Params("key"), parseID(c.Params("id"))), "")
}
