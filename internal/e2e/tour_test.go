//go:build e2e

package e2e

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"

	"belay/internal/api"
	"belay/internal/apptest"
)

// notPages are the GET routes outside the API that answer with no whole page.
var notPages = []string{
	"/events", "/healthz", "/static/*", "/worker.js", "/files/:ticket/:name", "/notifications/latest",
	"/signin/with/:provider", "/signin/with/:provider/callback",
	"/p/:org/:project/", "/p/:org/:project/files/:id", "/p/:org/:project/agents/:agent/connection",
	"/p/:org/:project/commands.csv", "/p/:org/:project/costs.csv",
}

// tour is a person who audits each page that they come to.
type tour struct {
	*browser
	server *apptest.Server
	axe    string
	// state tells one tour's pictures from another's.
	state string
	// routes are the server's GET routes, and seen those whose page was audited.
	routes []string
	seen   map[string]bool
}

func startTour(t *testing.T, server *apptest.Server, state string) *tour {
	t.Helper()
	visitor := &tour{axe: readAxe(t), browser: startBrowser(t), server: server, state: state, seen: map[string]bool{}}
	for _, route := range server.Router.GetRoutes(true) {
		if route.Method == http.MethodGet && !strings.HasPrefix(route.Path, api.Prefix) {
			visitor.routes = append(visitor.routes, route.Path)
		}
	}
	return visitor
}

// routeOf returns the route that answers an address, if any does.
func (v *tour) routeOf(address string) string {
	parsed, err := url.Parse(address)
	must(v.t, err)
	for _, route := range v.routes {
		if fiber.RoutePatternMatch(parsed.Path, route) {
			return route
		}
	}
	return ""
}

// isToSee is true for a page's route that the tour has not come to yet.
func (v *tour) isToSee(route string) bool {
	return route != "" && !v.seen[route] && !slices.Contains(notPages, route)
}

var notInFileNames = regexp.MustCompile(`[^a-zA-Z0-9]+`)

// stop audits the page that is open, once it shows the words.
func (v *tour) stop(name string, words ...string) {
	v.t.Helper()
	v.see(words...)
	v.seen[v.routeOf(v.address())] = true
	v.audit(v.axe, strings.Trim(notInFileNames.ReplaceAllString(v.state+" "+name, "-"), "-"))
}

// visit opens a path or a whole address, and stops there.
func (v *tour) visit(name, address string, words ...string) {
	v.t.Helper()
	v.open(v.server.URL + strings.TrimPrefix(address, v.server.URL))
	v.stop(name, words...)
}

// followLinks visits one page of each route that links lead to from the start page.
func (v *tour) followLinks() {
	v.t.Helper()
	for links := []string{"/"}; len(links) > 0; links = links[1:] {
		route := v.routeOf(links[0])
		if !v.isToSee(route) {
			continue
		}
		v.visit(strings.TrimPrefix(route, "/p/:org/:project"), links[0])
		if status := evaluate[int](v.browser, `performance.getEntriesByType("navigation")[0].responseStatus`); status != http.StatusOK {
			v.t.Errorf("a link leads to %s, which answers %d", links[0], status)
		}
		links = append(links, evaluate[[]string](v.browser, `[...document.links].filter((a) => a.origin === origin).map((a) => a.pathname)`)...)
	}
}

func (v *tour) wantEveryRouteSeen() {
	v.t.Helper()
	for _, route := range v.routes {
		if v.isToSee(route) {
			v.t.Errorf("the tour never came to %s: link to it or visit it, or if it is no page add it to notPages", route)
		}
	}
}
