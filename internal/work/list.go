package work

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
)

// The choices of Filter.Status besides a status.
const (
	OpenTasks api.Status = "open"
	AllTasks  api.Status = "all"
)

const boardColumnSize = 30

// Filter picks tasks. Its fields are text, as they stand in an address.
type Filter struct {
	// Status is by default OpenTasks, or in a text search AllTasks.
	Status                         api.Status
	Type, Priority, Assignee, Text string
	// After is the Next of the page before.
	After string
}

// IsSet reports whether the filter narrows the default list.
func (f Filter) IsSet() bool { return f != Filter{After: f.After} }

func (f Filter) search(ctx context.Context, q *db.Queries, in access.Scope) (db.TaskSearch, error) {
	var form input.Form
	text := form.OptionalLine("q", f.Text, maxLine)
	search := db.TaskSearch{
		Project: in.Project.ID,
		Type:    input.Choice(&form, "type", f.Type, "", Types),
		Before:  numberOf(in.Project, f.After),
	}
	switch status := input.Choice(&form, "status", f.Status, "", append([]api.Status{OpenTasks, AllTasks}, Statuses...)); status {
	case "":
		search.OpenOnly = text == ""
	case OpenTasks, AllTasks:
		search.OpenOnly = status == OpenTasks
	default:
		search.Status = status
	}
	if name := input.Choice(&form, "priority", f.Priority, "", db.PriorityNames); name != "" {
		search.Priority = new(priorityNamed(name))
	}
	if form.Err != nil {
		return search, form.Err
	}
	to, err := findAddressee(ctx, q, in, "assignee", strings.TrimSpace(f.Assignee))
	if err != nil {
		return search, err
	}
	search.Role, search.Assignee = to.role, to.user
	search.Among, err = q.MatchTasks(ctx, in.Project.ID, text, numberOf(in.Project, text))
	return search, err
}

// Row is a task in a list.
type Row struct {
	db.TaskRow
	Key string
	// Stuck says why the task is not moving, if it is not.
	Stuck        string
	IsOverBudget bool
}

// List returns a page of tasks, newest first.
func (s *Service) List(ctx context.Context, in access.Scope, filter Filter) (db.Page[Row], error) {
	search, err := filter.search(ctx, s.Store.Queries, in)
	if err != nil {
		return db.Page[Row]{}, err
	}
	search.Limit = pageSize + 1
	rows, err := s.Search(ctx, in, search)
	return db.PageOf(rows, pageSize, func(row Row) string { return strconv.FormatInt(row.Number, 10) }), err
}

// Column is the first tasks of one status, and how many there are in all.
type Column struct {
	Status api.Status
	Rows   []Row
	Count  int64
}

// Board returns a column for each status. The queue is in the order in which it is taken.
func (s *Service) Board(ctx context.Context, in access.Scope, filter Filter) ([]Column, error) {
	filter.Status, filter.After = AllTasks, ""
	search, err := filter.search(ctx, s.Store.Queries, in)
	if err != nil {
		return nil, err
	}
	columns := make([]Column, len(Statuses))
	for i, status := range Statuses {
		search.Status, search.ByUrgency, search.Limit = status, status == api.Queued, boardColumnSize
		rows, err := s.Search(ctx, in, search)
		columns[i] = Column{Status: status, Rows: rows, Count: int64(len(rows))}
		if err == nil && len(rows) == boardColumnSize {
			columns[i].Count, err = s.Store.CountTasks(ctx, search)
		}
		if err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// Search runs a search in the scope's project.
func (s *Service) Search(ctx context.Context, in access.Scope, search db.TaskSearch) ([]Row, error) {
	search.Project = in.Project.ID
	tasks, err := s.Store.SearchTasks(ctx, search)
	if err != nil {
		return nil, err
	}
	return s.rowsOf(ctx, in, tasks)
}

func (s *Service) rowsOf(ctx context.Context, in access.Scope, tasks []db.TaskRow) (rows []Row, err error) {
	var takers []db.TakersRow
	if slices.ContainsFunc(tasks, func(task db.TaskRow) bool { return task.Status == api.Queued }) {
		if takers, err = s.Store.Takers(ctx, in.Project.ID); err != nil {
			return nil, err
		}
	}
	overBudget, err := s.Store.OverBudget(ctx, in.Project.ID, tasks)
	rows = make([]Row, len(tasks))
	for i, task := range tasks {
		rows[i] = Row{
			TaskRow: task, Key: Key(in.Project, task.Number),
			Stuck: whyStuck(in.Project, task, takers, s.Store.Now()), IsOverBudget: slices.Contains(overBudget, task.ID),
		}
	}
	return rows, err
}

func whyStuck(project db.Project, task db.TaskRow, takers []db.TakersRow, now db.Time) string {
	canTake := func(taker db.TakersRow) bool {
		return (task.RoleID == 0 || task.RoleID == taker.RoleID) && (task.AssigneeID == 0 || task.AssigneeID == taker.OwnerID)
	}
	willTake := func(taker db.TakersRow) bool {
		return canTake(taker) && !taker.IsPaused && !taker.ResumesAt.After(now.Time) && (task.AssigneeID != 0 || !taker.IsAssignedOnly)
	}
	switch {
	case task.Status == api.Blocked:
		return task.BlockedReason
	case task.Status != api.Queued:
		return ""
	case task.OpenBlockers != "":
		return "Blocked by " + project.Prefix + "-" + strings.ReplaceAll(task.OpenBlockers, ",", ", "+project.Prefix+"-")
	case slices.ContainsFunc(takers, willTake):
		return ""
	case slices.ContainsFunc(takers, canTake):
		return "Its agents are paused, or take only assigned tasks"
	case task.RoleID != 0:
		return "No agent holds the role " + task.Role
	case task.AssigneeID != 0:
		return task.Assignee + " has no agent, and has not started it"
	}
	return "No agent is connected"
}
