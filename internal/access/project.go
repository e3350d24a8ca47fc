package access

import (
	"context"
	"strings"
	"time"

	"belay/db"
	"belay/internal/api"
	"belay/internal/live"
)

// Errors for an actor who may not be in a project at all.
var (
	ErrNoProject = api.Errorf(api.NotFound, "There is no such project, or you are not in it.")
	ErrRevoked   = api.Errorf(api.Revoked, "This token was revoked.")
)

// Scope is an actor inside a project that they may see. Holding one is the
// permission to read the project.
type Scope struct {
	Actor
	Project db.Project
	OrgSlug string
	OrgName string
	// Admin is true for the organisation's owners and admins.
	Admin bool
	// Leads is true for them and for the project's managers. An agent has
	// neither right, whoever owns it.
	Leads bool
}

// Open returns the actor's scope in a project.
func Open(ctx context.Context, q *db.Queries, actor Actor, project db.ID) (Scope, error) {
	row, err := q.ProjectAccess(ctx, project, actor.User, actor.Token)
	if !db.IsMissing(err) {
		return scopeOf(actor, row), err
	}
	if isLive, err := q.TokenIsLive(ctx, actor.Token); err != nil {
		return Scope{}, err
	} else if actor.Token != 0 && !isLive {
		return Scope{}, ErrRevoked
	}
	return Scope{}, ErrNoProject
}

// Projects returns a person's scope in every project that they may see.
func Projects(ctx context.Context, q *db.Queries, person Actor) ([]Scope, error) {
	rows, err := q.VisibleProjects(ctx, person.User)
	scopes := make([]Scope, len(rows))
	for i, row := range rows {
		scopes[i] = scopeOf(person, db.ProjectAccessRow(row))
	}
	return scopes, err
}

func scopeOf(actor Actor, row db.ProjectAccessRow) Scope {
	return Scope{
		Actor: actor, Project: row.Project, OrgSlug: row.OrgSlug, OrgName: row.OrgName,
		Admin: row.IsAdmin && !actor.IsAgent(),
		Leads: (row.IsAdmin || row.IsManager) && !actor.IsAgent(),
	}
}

// Write runs an operation in one transaction, and gives it the scope as it
// stands there: rights lost since the request began no longer count.
func (in Scope) Write(ctx context.Context, store *db.Store, op func(tx *db.Tx, in Scope) error) error {
	return store.Write(ctx, func(tx *db.Tx) error {
		current, err := Open(ctx, tx.Queries, in.Actor, in.Project.ID)
		if err != nil {
			return err
		}
		return op(tx, current)
	})
}

// Await is a long poll on one of the project's topics, as in live.Hub.Await. It
// fails as soon as the actor is revoked or removed.
func (in Scope) Await(ctx context.Context, store *db.Store, hub *live.Hub, topic live.Topic, wait time.Duration, check func() (done bool, err error)) error {
	keys := []live.Key{{Of: in.Project.ID, Topic: topic}, {Of: in.Project.ID, Topic: live.Rules}}
	return hub.Await(ctx, wait, keys, func() (bool, error) {
		if _, err := Open(ctx, store.Queries, in.Actor, in.Project.ID); err != nil {
			return false, err
		}
		return check()
	})
}

// RequireLead refuses an action, such as "accept work", to everyone but leads.
func (in Scope) RequireLead(action string) error {
	if !in.Leads {
		return api.Errorf(api.Forbidden, "Only the project's managers and the organisation's owners and admins can %s.", action)
	}
	return nil
}

// RequireAgent refuses an action to everything but an agent's token.
func (in Scope) RequireAgent(action string) error {
	if !in.IsAgent() {
		return api.Errorf(api.Forbidden, "Only an agent's token can %s.", action)
	}
	return nil
}

// Path is the address of one of the project's pages, or with no parts of the project.
func (in Scope) Path(parts ...string) string {
	return strings.Join(append([]string{"/p", in.OrgSlug, strings.ToLower(in.Project.Prefix)}, parts...), "/")
}
