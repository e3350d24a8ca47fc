package handlers

import (
	"net/url"

	"github.com/gofiber/fiber/v2"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/work"
	"belay/views"
)

func (s *Server) taskRoutes(r routes) {
	r.project.Get("/", s.inProject(func(c *fiber.Ctx, in access.Scope) error { return redirect(c, in.Path("tasks")) }))
	r.project.Get("/tasks", s.inProject(s.tasksPage))
	r.project.Post("/tasks", s.inProject(s.createTask))
	r.project.Get("/tasks/new", s.inProject(s.newTaskPage))
	r.project.Get("/tasks/:key/edit", s.inProject(s.editTaskPage))
	r.project.Post("/tasks/:key/edit", s.inProject(s.editTask))
	s.taskPageRoutes(r)
}

func taskFilter(c *fiber.Ctx) work.Filter {
	return work.Filter{
		Status: api.Status(c.Query("status")), Type: c.Query("type"), Priority: c.Query("priority"),
		Assignee: c.Query("assignee"), Text: c.Query("q"), After: c.Query("after"),
	}
}

// taskFields reads the fields whose names start with prefix.
func taskFields(form url.Values, prefix string) (fields work.Fields) {
	for _, field := range fields.Each() {
		*field.Value = form.Get(prefix + field.Name)
	}
	return fields
}

func (s *Server) tasksPage(c *fiber.Ctx, in access.Scope) (err error) {
	ctx, list := c.UserContext(), views.TaskList{In: in, Filter: taskFilter(c)}
	if list.Team, err = work.TeamOf(ctx, s.Store.Queries, in); err != nil {
		return err
	}
	if c.Query("view") == "board" {
		list.Board, err = s.Work.Board(ctx, in, list.Filter)
	} else {
		list.Page, err = s.Work.List(ctx, in, list.Filter)
	}
	if err != nil {
		return err
	}
	return s.render(c, views.Tasks(list))
}

func (s *Server) newTaskPage(c *fiber.Ctx, in access.Scope) error {
	team, err := work.TeamOf(c.UserContext(), s.Store.Queries, in)
	if err != nil {
		return err
	}
	return s.render(c, views.NewTask(in, team))
}

func (s *Server) createTask(c *fiber.Ctx, in access.Scope) error {
	uploads, err := uploadsOf(c)
	if err != nil {
		return err
	}
	form := formOf(c)
	task, err := s.Work.Create(c.UserContext(), in, work.Draft{Fields: taskFields(form, ""), Status: api.Status(form.Get("status"))}, uploads)
	if err != nil {
		return err
	}
	key := work.Key(in.Project, task.Number)
	if form.Has("quick") {
		return s.goBack(c, key+" is queued.")
	}
	return redirect(c, in.Path("tasks", key))
}

func (s *Server) editTaskPage(c *fiber.Ctx, in access.Scope) error {
	ctx := c.UserContext()
	task, err := work.Find(ctx, s.Store.Queries, in, c.Params("key"))
	if err != nil {
		return err
	}
	saved, err := work.FieldsOf(ctx, s.Store.Queries, in, task)
	if err != nil {
		return err
	}
	team, err := work.TeamOf(ctx, s.Store.Queries, in)
	if err != nil {
		return err
	}
	return s.render(c, views.EditTask(in, team, work.Key(in.Project, task.Number), saved))
}

func (s *Server) editTask(c *fiber.Ctx, in access.Scope) error {
	form := formOf(c)
	if err := s.Work.Edit(c.UserContext(), in, c.Params("key"), taskFields(form, views.BasePrefix), taskFields(form, "")); err != nil {
		return err
	}
	return redirect(c, in.Path("tasks", c.Params("key")))
}
