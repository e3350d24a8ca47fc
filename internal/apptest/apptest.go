// Package apptest runs the real server inside a test: the real router on a real
// listener over a real SQLite file, with a clock that the test moves.
package apptest

import (
	"context"
	"log/slog"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/app"
)

// OwnerEmail belongs to the owner that Start sets up, whose name is Owner.
const OwnerEmail = "owner@example.com"

// Server is a running Belay.
type Server struct {
	*app.App
	// SetupResult holds the project's address and the first tokens.
	accounts.SetupResult
	// Owner is signed in, and Project is the project Shop as they see it.
	Owner   *Browser
	Project access.Scope
	// Output is all that the server wrote to its console and its log.
	Output *Output
	Config app.Config

	t       testing.TB
	elapsed atomic.Int64
	stop    func()
}

// Start runs a server with an owner, the organisation Acme, the project Shop
// and one agent. It stops when the test ends.
func Start(t testing.TB, adjust ...func(*app.Config)) *Server {
	t.Helper()
	s := StartEmpty(t, adjust...)
	s.SetupResult = s.Setup(OwnerEmail, "Acme", "Shop")
	s.Owner = s.NewBrowser()
	s.Owner.Get(s.SignInURL)
	owner, err := s.Store.UserByEmail(t.Context(), OwnerEmail)
	s.must(err)
	projects, err := access.Projects(t.Context(), s.Store.Queries, access.Person(owner))
	s.must(err)
	s.Project = projects[0]
	return s
}

// StartEmpty runs a server in which nobody has an account.
func StartEmpty(t testing.TB, adjust ...func(*app.Config)) *Server {
	t.Helper()
	s := &Server{t: t, Output: &Output{}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	began := time.Now()
	s.Config = app.Config{
		DataDir: t.TempDir(),
		URL:     "http://" + listener.Addr().String(),
		Clock:   func() time.Time { return began.Add(time.Duration(s.elapsed.Load())) },
		Log:     slog.New(slog.NewTextHandler(s.Output, nil)),
		Console: s.Output,
	}
	for _, change := range adjust {
		change(&s.Config)
	}
	s.serve(listener)
	t.Cleanup(func() {
		s.Stop()
		if t.Failed() {
			t.Log("the server's output:\n" + s.Output.String())
		}
	})
	return s
}

func (s *Server) serve(listener net.Listener) {
	var err error
	s.App, err = app.Open(s.t.Context(), s.Config)
	s.must(err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func(running *app.App) { done <- running.Serve(ctx, listener) }(s.App)
	s.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			s.t.Errorf("stop the server: %v", err)
		}
	})
}

// Stop shuts the server down.
func (s *Server) Stop() { s.stop() }

// Restart stops the server if it runs, and starts it on the same data and address.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	listener, err := net.Listen("tcp", strings.TrimPrefix(s.URL, "http://"))
	s.must(err)
	s.serve(listener)
}

// MoveClock lets time pass. The clock stands still otherwise.
func (s *Server) MoveClock(d time.Duration) { s.elapsed.Add(int64(d)) }

// Advance moves the clock, then runs the jobs that are due.
func (s *Server) Advance(d time.Duration) {
	s.t.Helper()
	s.MoveClock(d)
	s.must(s.Jobs.Tick(s.t.Context()))
}

// Setup does what `belay setup` does. The person is named after the address.
func (s *Server) Setup(email, organisation, project string) accounts.SetupResult {
	s.t.Helper()
	result, err := s.Accounts.Setup(s.t.Context(), accounts.Founding{
		Name: nameOf(email), Email: email, Organisation: organisation, Project: project,
	})
	s.must(err)
	return result
}

// NewAgent adds one of the owner's agents to the project.
func (s *Server) NewAgent() *Client {
	s.t.Helper()
	return s.Client(s.Setup(OwnerEmail, "Acme", "Shop").AgentToken)
}

// Write changes the database directly, for a state that is slow to reach otherwise.
func (s *Server) Write(op func(tx *db.Tx) error) {
	s.t.Helper()
	s.must(s.Store.Write(s.t.Context(), op))
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func nameOf(email string) string {
	name, _, _ := strings.Cut(email, "@")
	return strings.ToUpper(name[:1]) + name[1:]
}

// Output collects text from several goroutines.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
