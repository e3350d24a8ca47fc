package handlers

import (
	"context"
	"crypto/subtle"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/adaptor"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/valyala/fasthttp"

	"belay/internal/api"
	"belay/internal/secret"
)

// serveMetrics measures every request and adds /metrics, if the operator set a token.
func (s *Server) serveMetrics(app *fiber.App) {
	if s.MetricsToken == "" {
		return
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		timeRequests(app.Server()),
		gauge("belay_open_connections", "Open HTTP connections, streams included.", func(context.Context) (int64, error) {
			return int64(app.Server().GetOpenConnectionsCount()), nil
		}),
		gauge("belay_database_bytes", "The size of the database.", s.Store.Size),
		gauge("belay_command_log_rows", "Rows in the command log.", func(ctx context.Context) (int64, error) {
			head, err := s.Store.CommandHead(ctx)
			return head.Length, err
		}),
		gauge("belay_replica_copied_timestamp_seconds", "When the replica was last up to date; 0 if there is none or it never was.",
			func(ctx context.Context) (int64, error) { return max(s.Replica.Status(ctx).CopiedAt.Unix(), 0), nil }),
	)
	metrics := adaptor.HTTPHandler(promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	app.Get("/metrics", func(c *fiber.Ctx) error {
		if subtle.ConstantTimeCompare(secret.Hash(bearerToken(c)), secret.Hash(s.MetricsToken)) != 1 {
			return c.Status(fiber.StatusUnauthorized).SendString("Send the metrics token in the header \"Authorization: Bearer TOKEN\".\n")
		}
		return metrics(c)
	})
}

// timeRequests wraps the whole router, so that it sees the status that errors end with.
func timeRequests(server *fasthttp.Server) prometheus.Collector {
	durations := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "belay_request_seconds", Help: "How long requests took, long polls included.",
		Buckets: prometheus.ExponentialBuckets(0.001, 4, 8),
	}, []string{"part", "status"})
	route := server.Handler
	server.Handler = func(request *fasthttp.RequestCtx) {
		began, part := time.Now(), "pages"
		if strings.HasPrefix(string(request.Path()), api.Prefix) {
			part = "api"
		}
		route(request)
		durations.WithLabelValues(part, strconv.Itoa(request.Response.StatusCode())).Observe(time.Since(began).Seconds())
	}
	return durations
}

func gauge(name, help string, read func(context.Context) (int64, error)) prometheus.Collector {
	return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
		value, err := read(context.Background())
		if err != nil {
			return math.NaN()
		}
		return float64(value)
	})
}
