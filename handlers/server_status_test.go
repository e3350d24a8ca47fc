package handlers_test

import (
	"net/http"
	"testing"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/app"
	"belay/internal/apptest"
	"belay/internal/operator"
)

func TestMetricsNeedTheirToken(t *testing.T) {
	t.Parallel()
	scrape := func(s *apptest.Server, token string) *apptest.Reply {
		return s.Client(token).Send(http.MethodGet, "/metrics", "", nil)
	}
	scrape(apptest.Start(t), "").Is(http.StatusNotFound)

	s := apptest.Start(t, func(config *app.Config) { config.MetricsToken = "scraper" })
	for _, wrong := range []string{"", "scrape", s.APIToken} {
		scrape(s, wrong).Is(http.StatusUnauthorized).Lacks("belay_")
	}
	s.Client(s.AgentToken).Post("/commands", api.EventBatch{Events: []api.Event{{ID: "a", Lost: 1}}}).OK()
	s.Client("unknown").Get("/agent")
	scrape(s, "scraper").OK().Shows(
		"belay_command_log_rows 1\n", "belay_replica_copied_timestamp_seconds 0\n", "go_goroutines",
		`belay_request_seconds_count{part="api",status="200"} 1`, `belay_request_seconds_count{part="api",status="401"} 1`,
	).Lacks("NaN")
}

func TestAdminsSeeReplicationAndThePlan(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Join("member@example.com", access.Member).Get("/o/acme/server").Is(http.StatusForbidden)
	s.Owner.Get("/o/acme/server").OK().Shows("Replication Off", "All of it can be viewed", "Built-in and custom")

	for _, change := range []operator.PlanChange{{LogDays: new(int64(30))}, {IsCustomAllowed: new(false)}} {
		if _, err := operator.Plan(t.Context(), s.Config.DataDir, "acme", change); err != nil {
			t.Fatal(err)
		}
	}
	for slug, days := range map[string]int64{"": 1, "nobody": 1, "acme": -1} {
		if _, err := operator.Plan(t.Context(), s.Config.DataDir, slug, operator.PlanChange{LogDays: &days}); err == nil {
			t.Errorf("%q was given a plan of %d days", slug, days)
		}
	}
	s.Owner.Get("/o/acme/server").Shows("The last 30 days", "Built-in only")
}
