package handlers

import (
	"encoding/json"
	"io"
	"net/url"
	"strings"

	"github.com/gofiber/fiber/v2"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/commandlog"
	"belay/views"
)

func (s *Server) commandRoutes(r routes) {
	r.api.Post("/commands", s.withToken(inTurn(s.apiRecordCommands)))
	r.project.Get("/commands", s.inProject(s.commandsPage))
	r.project.Get("/commands.csv", s.inProject(s.exportCommands))
	r.project.Get("/commands/:id", s.inProject(s.commandPage))
	r.project.Get("/tasks/:key/commands", s.onTask(s.taskCommandsTab))
}

func (s *Server) apiRecordCommands(c *fiber.Ctx, in access.Scope) error {
	batch, err := readJSON[struct {
		Events []json.RawMessage `json:"events"`
	}](c)
	if err != nil {
		return err
	}
	if batch.Events == nil {
		return api.Invalidf("events", `The body needs a list named "events".`)
	}
	receipt, err := s.Commands.Record(c.UserContext(), in, batch.Events)
	if err != nil {
		return err
	}
	return c.JSON(receipt)
}

func (s *Server) commandsPage(c *fiber.Ctx, in access.Scope) error {
	list, err := s.commandList(c, in, "")
	if err != nil {
		return err
	}
	return s.render(c, views.Commands(list))
}

func (s *Server) taskCommandsTab(c *fiber.Ctx, card views.TaskCard) error {
	list, err := s.commandList(c, card.In, card.Key)
	if err != nil {
		return err
	}
	return s.render(c, views.TaskCommands(card, list))
}

// commandList reads the page of the log that the address asks for, within one task if that is named.
func (s *Server) commandList(c *fiber.Ctx, in access.Scope, task string) (list views.CommandList, err error) {
	list = views.CommandList{In: in, Task: task, Query: queryOf(c)}
	if list.Agents, err = s.Store.CommandAgents(c.UserContext(), in.Project.ID); err != nil {
		return list, err
	}
	filter, err := s.commandFilter(c, in)
	if err != nil {
		// The filters stay on the page, to be mended.
		list.Fault = err.Error()
		c.Status(fiber.StatusUnprocessableEntity)
		return list, nil
	}
	if list.IsFiltered = filter != (db.CommandFilter{}); task != "" {
		filter.Task = task
	}
	list.Page, err = s.Commands.List(c.UserContext(), in, filter)
	return list, err
}

func (s *Server) commandFilter(c *fiber.Ctx, in access.Scope) (db.CommandFilter, error) {
	return commandlog.ReadFilter(in, queryOf(c), s.Store.Now().In(readerZone(c)))
}

func queryOf(c *fiber.Ctx) url.Values {
	query := url.Values{}
	c.Request().URI().QueryArgs().VisitAll(func(name, value []byte) { query.Add(string(name), string(value)) })
	return query
}

func (s *Server) commandPage(c *fiber.Ctx, in access.Scope) error {
	call, err := s.Commands.Get(c.UserContext(), in, parseID(c.Params("id")))
	if err != nil {
		return err
	}
	return s.render(c, views.Command(in, call))
}

func (s *Server) exportCommands(c *fiber.Ctx, in access.Scope) error {
	filter, err := s.commandFilter(c, in)
	if err != nil {
		return err
	}
	ctx, zone := c.UserContext(), readerZone(c)
	return sendCSV(c, strings.ToLower(in.Project.Prefix)+"-commands", func(out io.Writer) error { return s.Commands.Export(ctx, in, filter, zone, out) })
}

// sendCSV streams a download. The function write runs after the handler has returned.
func sendCSV(c *fiber.Ctx, name string, write func(io.Writer) error) error {
	c.Attachment(name + ".csv")
	c.Set(fiber.HeaderContentType, "text/csv; charset=utf-8")
	// An error breaks the connection, so that half an export does not pass for a whole one.
	body, out := io.Pipe()
	go func() { out.CloseWithError(write(out)) }()
	return c.SendStream(body)
}
