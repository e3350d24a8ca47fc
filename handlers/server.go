// Package handlers is the ways into the server: pages, forms and the JSON API.
// A handler parses its input, makes one call and renders the result.
package handlers

import (
	"log/slog"
	"net/netip"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/recover"

	"belay/db"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/approvals"
	"belay/internal/commandlog"
	"belay/internal/costs"
	"belay/internal/inbox"
	"belay/internal/live"
	"belay/internal/notify"
	"belay/internal/notify/digest"
	"belay/internal/notify/push"
	"belay/internal/notify/slack"
	"belay/internal/notify/telegram"
	"belay/internal/profiles"
	"belay/internal/replica"
	"belay/internal/signin"
	"belay/internal/work"
)

const (
	maxHeaderBytes = 16 << 10
	readTimeout    = 5 * time.Minute // leaves time for a large upload on a slow line
	idleTimeout    = 2 * time.Minute
)

// Server holds what the handlers call.
type Server struct {
	Store *db.Store
	Hub   *live.Hub
	Log   *slog.Logger
	// URL is the public address, with no slash at its end.
	URL string
	// MetricsToken opens /metrics. Without one there is no such page.
	MetricsToken string
	// Proxies are believed about where a request comes from.
	Proxies []netip.Prefix
	// IsDemo labels every page as a throwaway sample.
	IsDemo bool
	// Replica is nil when there is none.
	Replica *replica.Replica

	Commands  *commandlog.Service
	Accounts  *accounts.Service
	SignIn    *signin.Service
	Work      *work.Service
	Profiles  *profiles.Service
	Approvals *approvals.Service
	Inbox     *inbox.Service
	Costs     *costs.Service

	Notify *notify.Service
	Digest *digest.Service
	Push   *push.Service
	// Telegram and Slack are nil unless the operator has set them up.
	Telegram *telegram.Bot
	Slack    *slack.App
}

// routes are the places that a route can be registered in.
type routes struct {
	site    fiber.Router
	project fiber.Router // for handlers wrapped in inProject
	org     fiber.Router // for handlers wrapped in inOrg
	api     fiber.Router // for handlers wrapped in withToken
}

// Router returns the app with every route.
func (s *Server) Router() *fiber.App {
	app := fiber.New(fiber.Config{
		DisableStartupMessage:        true,
		Immutable:                    true,
		EnableTrustedProxyCheck:      true,
		DisablePreParseMultipartForm: true,
		BodyLimit:                    api.MaxBodyBytes,
		ReadBufferSize:               maxHeaderBytes,
		ReadTimeout:                  readTimeout,
		IdleTimeout:                  idleTimeout,
		ErrorHandler:                 s.showError,
	})
	app.Server().HeaderReceived = s.bodyLimit
	app.Use(recover.New(recover.Config{EnableStackTrace: true}), s.protect)

	r := routes{site: app, project: app.Group("/p/:org/:project"), org: app.Group("/o/:org"), api: app.Group(api.Prefix)}
	s.siteRoutes(r)
	s.setupRoutes(r)
	s.agentAPIRoutes(r)
	s.taskAPIRoutes(r)
	s.runnerRoutes(r)
	s.approvalAPIRoutes(r)
	s.taskRoutes(r)
	s.questionRoutes(r)
	s.approvalRoutes(r)
	s.documentRoutes(r)
	s.fileRoutes(r)
	s.trustRoutes(r)
	s.profileRoutes(r)
	s.commandRoutes(r)
	s.costRoutes(r)
	s.serverStatusRoutes(r)
	s.serveMetrics(app)
	s.agentRoutes(r)
	s.signInRoutes(r)
	s.accountRoutes(r)
	s.orgRoutes(r)
	s.invitationRoutes(r)
	s.memberRoutes(r)
	s.projectSettingsRoutes(r)
	s.notificationRoutes(r)
	s.contactRoutes(r)
	s.installedAppRoutes(r)
	return app
}
