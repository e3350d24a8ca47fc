package handlers

import (
	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/work"
	"belay/views"
)

func (s *Server) questionRoutes(r routes) {
	r.project.Get("/questions", s.inProject(s.questionsPage))
	r.project.Post("/questions/:id/answer", s.inProject(s.answer))
	r.project.Post("/questions/:id/close", s.inProject(s.closeQuestion))
}

func (s *Server) questionsPage(c *fiber.Ctx, in access.Scope) (err error) {
	ctx, before := c.UserContext(), parseID(c.Query("after"))
	list := views.QuestionList{In: in, OnlyMine: c.Query("mine") != ""}
	if before == 0 {
		if list.Open, err = s.Work.OpenQuestions(ctx, in, work.Whose(list.OnlyMine)); err != nil {
			return err
		}
	}
	if list.Settled, err = s.Work.SettledQuestions(ctx, in, work.Whose(list.OnlyMine), before); err != nil {
		return err
	}
	return s.render(c, views.Questions(list))
}

func (s *Server) answer(c *fiber.Ctx, in access.Scope) error {
	uploads, err := uploadsOf(c)
	if err != nil {
		return err
	}
	form := formOf(c)
	answer := work.Answer{Option: form.Get("option"), Words: form.Get("answer"), Uploads: uploads}
	return s.backUnless(c, s.Work.Answer(c.UserContext(), in, parseID(c.Params("id")), answer), "Your answer is on its way to the agent.")
}

func (s *Server) closeQuestion(c *fiber.Ctx, in access.Scope) error {
	return s.backUnless(c, s.Work.CloseQuestion(c.UserContext(), in, parseID(c.Params("id"))), "Closed. The agent will decide by itself.")
}
