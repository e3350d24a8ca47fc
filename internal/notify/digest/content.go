package digest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/approvals"
	"belay/internal/mail"
	"belay/internal/notify"

	"belay/internal/work"
)

const maxLine = 200

// write gathers a digest as things stand now. It has no parts if there is nothing to say.
func (s *Service) write(ctx context.Context, digest db.Digest) (letter mail.Letter, err error) {
	date, err := time.Parse(time.DateOnly, digest.Day)
	if err != nil {
		return letter, err
	}
	projects, err := access.Projects(ctx, s.Store.Queries, access.Actor{Via: access.Browser, User: digest.UserID})
	if err != nil {
		return letter, err
	}
	url := s.Mailer.Notify.URL
	waiting := mail.Part{Title: "Waiting for you"}
	var happened []mail.Part
	for _, in := range projects {
		p, err := s.read(ctx, in, digest)
		if err != nil {
			return letter, err
		}
		var where string
		if len(projects) > 1 {
			where = " in " + in.Project.Name
		}
		waiting.Lists = append(waiting.Lists, p.waiting(where)...)
		if in.Leads {
			happened = append(happened, mail.Part{Title: "What happened in " + in.Project.Name, Lists: p.happened()})
		}
	}
	return mail.Letter{
		Subject: "Your Belay digest for " + date.Format("Monday 2 January"), Heading: "Your daily digest", Lead: date.Format("Monday 2 January"),
		Parts:  slices.DeleteFunc(append([]mail.Part{waiting}, happened...), func(part mail.Part) bool { return len(part.Lists) == 0 }),
		Action: "Open Belay", URL: url + "/",
	}, nil
}

// project is what a digest is made from, for one reader.
type project struct {
	access.Scope
	url       string
	tasks     []db.DigestTasksRow
	questions []work.Question
	approvals []db.PendingApprovalsRow
	agents    []accounts.Agent
}

func (s *Service) read(ctx context.Context, in access.Scope, digest db.Digest) (p project, err error) {
	p = project{Scope: in, url: s.Mailer.Notify.URL}
	if p.tasks, err = s.Store.DigestTasks(ctx, digest.SinceAt, digest.UntilAt, in.Project.ID); err != nil {
		return p, err
	}
	if p.questions, err = s.Accounts.Work.OpenQuestions(ctx, in, work.Mine); err != nil {
		return p, err
	}
	if p.approvals, err = s.Store.PendingApprovals(ctx, in.Project.ID); err != nil {
		return p, err
	}
	p.agents, err = s.Accounts.Agents(ctx, in)
	return p, err
}

func (p project) link(parts ...string) string { return p.url + p.Path(parts...) }

func line(text string) string {
	return notify.Excerpt(strings.Join(strings.Fields(text), " "), maxLine)
}

func filled(lists ...mail.List) []mail.List {
	return slices.DeleteFunc(lists, func(list mail.List) bool { return len(list.Entries) == 0 })
}

// waiting ends the title of each list with where.
func (p project) waiting(where string) []mail.List {
	questions := mail.List{Title: "Questions" + where, More: p.link("questions")}
	for _, question := range p.questions {
		questions.Entries = append(questions.Entries, mail.Entry{
			Title: line(question.Agent + " asks about " + work.Key(p.Project, question.TaskNumber) + " " + question.TaskTitle),
			URL:   p.link("questions") + "#question-" + question.ID.String(), Note: line(question.Body),
		})
	}
	held := mail.List{Title: "Approvals" + where, More: p.link("approvals")}
	for _, row := range p.approvals {
		if row.OwnerID == p.User {
			held.Entries = append(held.Entries, mail.Entry{
				Title: line(row.Agent + " asks to " + approvals.Intent(row.Approval)), URL: p.link("approvals", row.Approval.ID.String()),
				Note: notify.Excerpt(row.Approval.Command, maxLine), IsCode: true,
			})
		}
	}
	return filled(held, questions, p.taskList("Assigned to you and not started"+where, func(task db.DigestTasksRow) bool {
		return task.AssigneeID == p.User && (task.Status == api.Queued || task.Status == api.Backlog)
	}))
}

// happened is empty for a project in which agents are free and nothing else is so.
func (p project) happened() []mail.List {
	lists := filled(
		p.taskList("Delivered since the last digest", func(task db.DigestTasksRow) bool { return task.IsDelivered }),
		p.taskList("Waiting for acceptance", func(task db.DigestTasksRow) bool { return task.Status == api.InReview }),
		p.taskList("Stuck", func(task db.DigestTasksRow) bool { return task.Status == api.Blocked || task.Status == api.Waiting }),
		p.queues(),
	)
	if len(lists) == 0 {
		return nil
	}
	var free []string
	for _, agent := range p.agents {
		if agent.State == accounts.Connected && len(agent.Tasks) == 0 && !agent.IsPaused && !agent.IsLimited {
			free = append(free, agent.Name)
		}
	}
	names := cmp.Or(notify.Excerpt(strings.Join(free, ", "), 10*maxLine), "None")
	return append(lists, mail.List{Title: "Agents free now", Entries: []mail.Entry{{Title: names}}})
}

var statusNotes = map[api.Status]string{api.Waiting: "Waiting for a human", api.Backlog: "In the backlog", api.Done: "Accepted", api.Cancelled: "Cancelled"}

func (p project) taskList(title string, belongs func(db.DigestTasksRow) bool) mail.List {
	list := mail.List{Title: title, More: p.link("tasks")}
	for _, task := range p.tasks {
		if !belongs(task) {
			continue
		}
		key := work.Key(p.Project, task.Number)
		entry := mail.Entry{Title: line(key + " " + task.Title), URL: p.link("tasks", key), Note: statusNotes[task.Status], Link: task.PullRequest}
		if task.Status == api.Blocked {
			entry.Note = line("Blocked: " + task.BlockedReason)
		}
		list.Entries = append(list.Entries, entry)
	}
	return list
}

func (p project) queues() mail.List {
	counts := map[string]int{}
	for _, task := range p.tasks {
		switch {
		case task.Status != api.Queued:
		case task.AssigneeID != 0:
			counts["For a person"]++
		default:
			counts[cmp.Or(task.Role, "For anyone")]++
		}
	}
	list := mail.List{Title: "Queued, by role", More: p.link("tasks")}
	for _, role := range slices.Sorted(maps.Keys(counts)) {
		list.Entries = append(list.Entries, mail.Entry{Title: fmt.Sprintf("%s: %d", role, counts[role])})
	}
	return list
}
