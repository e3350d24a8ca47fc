package work

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/input"
)

// Types are the kinds of task.
var Types = []string{"feature", "bug", "chore", "docs", "test", "refactor", "research"}

// Fields are the parts of a task that people edit, as text.
type Fields struct {
	Title, Description, Type, Priority string
	// Assignee is a role's name or a member's address; empty is any agent.
	Assignee string
	// BlockedBy is task keys with commas or spaces between.
	BlockedBy string
	// Access is Writing or ReadOnly. Folders, with commas between, are the only ones to write in.
	Access, Folders string
}

// NamedField is one of the Fields, with the name that forms and the feed use.
type NamedField struct {
	Name  string
	Value *string
}

// Each lists the fields in a fixed order.
func (f *Fields) Each() []NamedField {
	return []NamedField{
		{"title", &f.Title}, {"description", &f.Description}, {"type", &f.Type},
		{"priority", &f.Priority}, {"assignee", &f.Assignee}, {"blocked_by", &f.BlockedBy},
		{"access", &f.Access}, {"folders", &f.Folders},
	}
}

func (f Fields) clean() (Fields, error) {
	var form input.Form
	clean := Fields{
		Title:       form.Line("title", f.Title, maxLine),
		Description: form.OptionalText("description", f.Description, maxText),
		Type:        input.Choice(&form, "type", f.Type, "feature", Types),
		Priority:    input.Choice(&form, "priority", f.Priority, "normal", db.PriorityNames),
		Assignee:    form.OptionalLine("assignee", f.Assignee, maxLine),
		BlockedBy:   form.OptionalLine("blocked_by", f.BlockedBy, maxText),
		Access:      input.Choice(&form, "access", f.Access, Writing, []string{Writing, ReadOnly}),
		Folders:     cleanFolders(&form, f.Folders),
	}
	return clean, form.Err
}

func priorityNamed(name string) db.Priority { return db.Priority(slices.Index(db.PriorityNames, name)) }

// FieldsOf returns a task's fields as they are saved.
func FieldsOf(ctx context.Context, q *db.Queries, in access.Scope, task db.Task) (Fields, error) {
	row, err := q.TaskRowByID(ctx, task.ID)
	if err != nil {
		return Fields{}, err
	}
	blockers, err := q.BlockersOf(ctx, task.ID)
	return Fields{
		Title: task.Title, Description: task.Description, Type: task.Type, Priority: task.Priority.String(),
		Assignee: cmp.Or(row.AssigneeEmail, row.Role), BlockedBy: strings.Join(keysOf(in.Project, blockers), ", "),
		Access: AccessOf(task.IsReadOnly), Folders: task.Folders,
	}, err
}

func keysOf(project db.Project, tasks []db.TaskRow) []string {
	keys := make([]string, len(tasks))
	for i, task := range tasks {
		keys[i] = Key(project, task.Number)
	}
	return keys
}

// Team is whom a task or a question can be given to.
type Team struct {
	Roles   []db.Role
	Members []db.User
}

// TeamOf returns a project's roles and members.
func TeamOf(ctx context.Context, q *db.Queries, in access.Scope) (team Team, err error) {
	if team.Roles, err = q.ProjectRoles(ctx, in.Project.ID); err != nil {
		return team, err
	}
	team.Members, err = q.ProjectMembers(ctx, in.Project.ID)
	return team, err
}

// addressee is a role, a person, or nobody in particular.
type addressee struct {
	role, user db.ID
}

// findAddressee reads a role's name, or a member's address or name, given in a field.
func findAddressee(ctx context.Context, q *db.Queries, in access.Scope, field, text string) (addressee, error) {
	if text == "" {
		return addressee{}, nil
	}
	team, err := TeamOf(ctx, q, in)
	if err != nil {
		return addressee{}, err
	}
	var namesakes []db.ID
	for _, member := range team.Members {
		if strings.EqualFold(member.Email, text) {
			return addressee{user: member.ID}, nil
		}
		if strings.EqualFold(member.Name, text) {
			namesakes = append(namesakes, member.ID)
		}
	}
	roles := make([]string, len(team.Roles))
	for i, role := range team.Roles {
		if roles[i] = role.Name; strings.EqualFold(role.Name, text) {
			return addressee{role: role.ID}, nil
		}
	}
	switch len(namesakes) {
	case 0:
		return addressee{}, api.Invalidf(field, "%s has no member or role %q. Its roles are: %s.", in.Project.Name, text, strings.Join(roles, ", "))
	case 1:
		return addressee{user: namesakes[0]}, nil
	}
	return addressee{}, api.Invalidf(field, "Several members are called %q. Give the mail address instead.", text)
}
