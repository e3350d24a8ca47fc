package access

import (
	"context"
	"strings"

	"belay/db"
	"belay/internal/api"
)

// Rank is a person's standing in an organisation.
type Rank string

// The ranks.
const (
	Owner  Rank = "owner"
	Admin  Rank = "admin"
	Member Rank = "member"
)

// OrgScope is a person inside an organisation that they belong to.
type OrgScope struct {
	Actor
	Org  db.Org
	Rank Rank
}

// OpenOrg returns the person's scope in an organisation.
func OpenOrg(ctx context.Context, q *db.Queries, person Actor, slug string) (OrgScope, error) {
	row, err := q.OrgAccess(ctx, strings.ToLower(slug), person.User)
	if db.IsMissing(err) {
		return OrgScope{}, api.Errorf(api.NotFound, "There is no such organisation, or you are not in it.")
	}
	return OrgScope{Actor: person, Org: row.Org, Rank: Rank(row.Rank)}, err
}

// Orgs returns a person's scope in each of their organisations.
func Orgs(ctx context.Context, q *db.Queries, person Actor) ([]OrgScope, error) {
	rows, err := q.VisibleOrgs(ctx, person.User)
	scopes := make([]OrgScope, len(rows))
	for i, row := range rows {
		scopes[i] = OrgScope{Actor: person, Org: row.Org, Rank: Rank(row.Rank)}
	}
	return scopes, err
}

// Write is like Scope.Write.
func (in OrgScope) Write(ctx context.Context, store *db.Store, op func(tx *db.Tx, in OrgScope) error) error {
	return store.Write(ctx, func(tx *db.Tx) error {
		current, err := OpenOrg(ctx, tx.Queries, in.Actor, in.Org.Slug)
		if err != nil {
			return err
		}
		return op(tx, current)
	})
}

// IsAdmin is true for owners too.
func (in OrgScope) IsAdmin() bool { return in.Rank == Owner || in.Rank == Admin }

// RequireAdmin refuses an action, such as "invite people", to plain members.
func (in OrgScope) RequireAdmin(action string) error {
	if !in.IsAdmin() {
		return api.Errorf(api.Forbidden, "Only the organisation's owners and admins can %s.", action)
	}
	return nil
}

// Path is the address of one of the organisation's pages.
func (in OrgScope) Path(parts ...string) string { return OrgPath(in.Org.Slug, parts...) }

// OrgPath is OrgScope.Path for a caller that has only the slug.
func OrgPath(slug string, parts ...string) string {
	return strings.Join(append([]string{"/o", slug}, parts...), "/")
}
