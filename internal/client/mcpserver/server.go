// Package mcpserver offers Belay's tools to an agent over MCP. One process is
// one conversation, which holds at most one task.
package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"belay/internal/api"
	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/conversation"
	"belay/internal/version"
)

const instructions = "Belay is the team's task queue. Take a task with next_task, ask a person with ask_human, and deliver with report."

// Pace holds a server's timings.
type Pace struct {
	// Call bounds a whole tool call, and Wait the part that waits for a person.
	Call, Wait time.Duration
	// Retry is how long a failed request is repeated.
	Retry time.Duration
	Renew time.Duration
}

// UsualPace keeps every call inside the 60 s that some agent programs allow.
func UsualPace() Pace {
	return Pace{Call: 50 * time.Second, Wait: 40 * time.Second, Retry: 15 * time.Second, Renew: api.RenewEvery}
}

// Server is one conversation's tools.
type Server struct {
	// Locate finds the connection. It is asked at every call, so that running
	// init takes effect without a restart.
	Locate func() (*connection.Connection, error)
	// Wake starts the connection's background process if it is not running.
	Wake    func(*connection.Connection) error
	Program adapter.Program
	// Dir is where the agent program was started.
	Dir string
	// Session is the agent program's id for its session, if it tells.
	Session string
	Pace    Pace
	// Idle offers no tools, which would only cost tokens where Belay is not used.
	Idle bool

	id      string
	mutex   sync.Mutex
	current *session
}

// Run serves until the agent program hangs up. A task that is still held goes
// back to the queue when its lease runs out.
func (s *Server) Run(ctx context.Context, transport mcp.Transport) error {
	s.id = cmp.Or(os.Getenv(conversation.AttemptVariable), conversation.NewID())
	self := &mcp.Implementation{Name: "belay", Title: "Belay", Version: version.String()}
	if s.Idle {
		return mcp.NewServer(self, &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}).Run(ctx, transport)
	}
	server := mcp.NewServer(self, &mcp.ServerOptions{Instructions: instructions})
	s.addTools(server)

	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() { s.keepAlive(ctx) })
	err := server.Run(ctx, transport)
	cancel()
	background.Wait()

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.current != nil {
		s.current.close()
	}
	return err
}

// keepAlive renews the lease, and keeps the stream of profile changes open for
// as long as the agent program runs. What fails is tried again at the next beat.
func (s *Server) keepAlive(ctx context.Context) {
	beat := time.NewTicker(s.Pace.Renew)
	defer beat.Stop()
	for {
		if session, err := s.session(); err == nil {
			_ = s.Wake(session.connection)
			session.renew(ctx)
		}
		select {
		case <-ctx.Done():
			return
		case <-beat.C:
		}
	}
}

func (s *Server) session() (*session, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c, err := s.Locate()
	if err != nil {
		return nil, err
	}
	if s.current != nil && s.current.connection.ID == c.ID {
		return s.current, c.Usable()
	}
	fresh, err := s.open(c)
	if err != nil {
		return nil, err
	}
	if s.current != nil {
		s.current.close()
	}
	s.current = fresh
	return fresh, nil
}

// add offers a tool, and wraps its reply in what every reply carries: the
// conversation's tag, word of a lost task, and news.
func add[Input any](s *Server, server *mcp.Server, name, description string, run func(*session, context.Context, Input) (string, error)) {
	mcp.AddTool(server, &mcp.Tool{Name: name, Description: description},
		func(ctx context.Context, _ *mcp.CallToolRequest, input Input) (*mcp.CallToolResult, any, error) {
			ctx, cancel := context.WithTimeout(ctx, s.Pace.Call)
			defer cancel()

			var notice, text, news string
			session, err := s.session()
			if err == nil {
				text, err = run(session, ctx, input)
				news = session.news(ctx)
				notice = session.takeNotice()
			}
			if err != nil {
				text = fmt.Sprintf("%s failed: %v", name, err)
			}
			reply := conversation.Tag(s.id) + "\n" + paragraphs(notice, text, news)
			return &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{&mcp.TextContent{Text: reply}}}, nil, nil
		})
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part = strings.TrimRight(part, "\n"); part != "" {
			text.WriteString(part + "\n\n")
		}
	}
	return strings.TrimRight(text.String(), "\n")
}
