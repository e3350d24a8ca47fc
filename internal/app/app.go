// Package app assembles the server from its parts, for main and for tests alike.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"

	"belay/db"
	"belay/handlers"
	"belay/internal/approvals"
	"belay/internal/commandlog"
	"belay/internal/costs"
	"belay/internal/inbox"
	"belay/internal/live"
	"belay/internal/outbox"
	"belay/internal/profiles"
	"belay/internal/replica"
	"belay/internal/version"
	"belay/internal/work"
	"belay/jobs"
)

const (
	// shutdownGrace is how long requests under way may take to finish.
	shutdownGrace = 2 * time.Second
	// shutdownLimit bounds that and the last copy to the replica together.
	shutdownLimit = 4 * time.Second
)

// Config is everything that differs between installations.
type Config struct {
	DataDir string
	// URL is the public address, with no slash at its end. Links are built from it.
	URL   string
	Clock func() time.Time
	Log   *slog.Logger
	// Console is read by the operator: the first-run link goes there.
	Console io.Writer
	// IsDemo labels every page as a sample, and leaves the greeting to the demo.
	IsDemo  bool
	Replica replica.Config
	// MetricsToken opens /metrics.
	MetricsToken string
	People       People
	Channels     Channels
}

// App is a server that is ready to serve.
type App struct {
	*handlers.Server
	Router *fiber.App
	Jobs   jobs.Loop
	config Config
	outbox *outbox.Box
	data   *data
}

// Open opens the database and wires the parts together.
func Open(ctx context.Context, config Config) (*App, error) {
	data, err := openData(ctx, config)
	if err != nil {
		return nil, err
	}
	store, hub := data.store, live.NewHub()
	server := &handlers.Server{Store: store, Hub: hub, Log: config.Log, URL: config.URL, IsDemo: config.IsDemo}
	server.Replica, server.MetricsToken = data.replica, config.MetricsToken
	server.Commands = &commandlog.Service{Store: store, Hub: hub}
	server.Costs = &costs.Service{Store: store, Hub: hub}
	server.Profiles = &profiles.Service{Store: store, Hub: hub, Commands: server.Commands}
	server.Work = &work.Service{Store: store, Hub: hub, Log: config.Log, URL: config.URL}
	server.Approvals = &approvals.Service{Store: store, Hub: hub, URL: config.URL}
	server.Inbox = &inbox.Service{Store: store, Work: server.Work, Approvals: server.Approvals}
	box := outbox.New(store, hub, config.Log)
	mailServer, err := config.People.mailServer()
	if err == nil {
		err = errors.Join(wirePeople(server, config, box, mailServer), wireNotices(server, config, box, mailServer))
	}
	if err != nil {
		return nil, errors.Join(err, data.close(ctx))
	}

	app := &App{Server: server, Router: server.Router(), config: config, outbox: box, data: data}
	app.Jobs = jobs.Loop{
		{Name: "expire approvals", Run: server.Approvals.ExpireDue},
		{Name: "lapse leases", Run: server.Work.LapseLeases},
		{Name: "forget receipts", Run: server.Work.ForgetReceipts},
		{Name: "tend notices", Run: server.Notify.Tend},
		{Name: "queue digests", Run: server.Digest.QueueDue},
		{Name: "retry postings", Run: box.Retry},
		{Name: "sweep accounts", Run: server.Accounts.Sweep},
		{Name: "sieve the log", Run: server.Commands.Sieve},
	}
	if err := app.resume(ctx); db.IsDiskFull(err) {
		config.Log.Error("the disk is full: pages can be read, but nothing can be saved", "error", err)
	} else if err != nil {
		return nil, errors.Join(err, data.close(ctx))
	}
	return app, nil
}

// resume does what is due at each start.
func (a *App) resume(ctx context.Context) error {
	if err := a.Store.Write(ctx, func(tx *db.Tx) error { return tx.SetServerURL(ctx, a.URL) }); err != nil {
		return err
	}
	if err := a.Work.RenewAllLeases(ctx); err != nil || a.config.IsDemo {
		return err
	}
	link, err := a.Accounts.WelcomeLink(ctx)
	if err != nil {
		return err
	}
	greeting := "Belay is at " + a.URL
	if link != "" {
		greeting = "Welcome to Belay. Open this one-time link to set it up:\n\n    " + link + "\n"
	}
	_, err = fmt.Fprintln(a.config.Console, greeting)
	return err
}

// Serve answers on the listener and runs the jobs until ctx ends, then closes the app.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var running sync.WaitGroup
	var serveErr error
	running.Go(func() { a.Jobs.Run(ctx, a.Log) })
	running.Go(func() { a.outbox.Run(ctx) })
	a.listenToChats(ctx, &running)
	running.Go(func() {
		defer cancel()
		serveErr = a.Router.Listener(listener)
	})
	a.Log.Info("serving", "address", listener.Addr().String(), "version", version.String(), "replica", a.Replica != nil)
	<-ctx.Done()
	a.Log.Info("shutting down")
	closing, closed := context.WithTimeout(context.WithoutCancel(ctx), shutdownLimit)
	defer closed()

	// Streams and long polls end first, since shutdown waits for them.
	a.Hub.Close()
	if err := a.Router.ShutdownWithTimeout(shutdownGrace); err != nil {
		a.Log.Warn("some connections were cut off at shutdown", "error", err)
	}
	// The router has closed it already, unless ctx ended before the router began.
	_ = listener.Close()
	running.Wait()
	return errors.Join(serveErr, a.data.close(closing))
}
