// Package views is the templ components of every page.
package views

//go:generate go tool -modfile=../.ci/generate.mod templ generate -include-version=false -log-level=warn

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/a-h/templ"

	"belay/db"
	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/inbox"
	"belay/internal/live"
)

// RefreshHeader marks the request by which a live part fetches itself again.
const RefreshHeader = "Belay-Refresh"

// Page is what any component may need to know about the page that it is on.
type Page struct {
	// Address is the page's own path and query.
	Address string
	Now     time.Time
	Zone    *time.Location
	// Confirmation says what the last form did.
	Confirmation string
	Refusal      *Refusal
	IsDemo       bool

	// The rest is empty when nobody is signed in.
	User     db.User
	Session  db.ID
	Orgs     []access.OrgScope
	Projects []access.Scope
	// Project is the one that the sidebar shows, if the person has any.
	Project *access.Scope
	Counts  inbox.Counts
	// Unread counts the notification centre's.
	Unread int64

	isProblem bool
}

// Refusal is a form that came back with an error.
type Refusal struct {
	*api.Error
	Action string
	Typed  url.Values
}

type pageKey struct{}

// WithPage returns the context to render a page with.
func WithPage(ctx context.Context, page *Page) context.Context {
	return context.WithValue(ctx, pageKey{}, page)
}

func pageOf(ctx context.Context) *Page { return ctx.Value(pageKey{}).(*Page) }

// path is the page's address without its query.
func (p *Page) path() string {
	path, _, _ := strings.Cut(p.Address, "?")
	return path
}

// isAt reports whether the page is at path or below it.
func (p *Page) isAt(path string) bool {
	below, isWithin := strings.CutPrefix(p.path(), path)
	return isWithin && (below == "" || below[0] == '/')
}

// liveOn makes the element with this id fetch the page again and morph into its
// new self when one of the topics changes.
func liveOn(ctx context.Context, id string, topics ...live.Topic) templ.Attributes {
	// Fetching a refused form's page would lose what was typed, and an error's would fail again.
	page := pageOf(ctx)
	if page.Refusal != nil || page.isProblem {
		topics = nil
	}
	return liveFrom(page.Address, id, topics...)
}

// liveFrom is liveOn for an element that is fetched from another address.
func liveFrom(address, id string, topics ...live.Topic) templ.Attributes {
	if len(topics) == 0 {
		return templ.Attributes{"id": id}
	}
	names := make([]string, len(topics))
	for i, topic := range topics {
		names[i] = string(topic)
	}
	return templ.Attributes{
		"id": id, "data-live": strings.Join(names, " "),
		"hx-get": address, "hx-trigger": "refresh consume", "hx-sync": "queue last",
		"hx-target": "this", "hx-select": "#" + id, "hx-headers": `{"` + RefreshHeader + `":"true"}`,
	}
}

// withQuery returns the page's address with one parameter set, or if value is empty removed.
func withQuery(ctx context.Context, name, value string) string {
	path, rawQuery, _ := strings.Cut(pageOf(ctx).Address, "?")
	query, _ := url.ParseQuery(rawQuery)
	if query.Del(name); value != "" {
		query.Set(name, value)
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}
