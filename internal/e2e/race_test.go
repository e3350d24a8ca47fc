//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"belay/internal/api"
)

// Each agent here is a real belay-agent mcp process with a token of its own. The
// test takes two minutes, as the killed agents' leases run out in real time.
func TestFiftyAgentsTakeAThousandTasksOnceEach(t *testing.T) {
	t.Parallel()
	const agents, tasks, killedAgents = 50, 1000, 10
	server := startServer(t)
	network := startLossyProxy(t, server.url)
	owner := server.setup()
	keys := make([]string, tasks)
	for i := range keys {
		keys[i] = server.createTask(owner.APIToken, fmt.Sprint("Task ", i)).Key
	}
	machines := make([]*machine, agents)
	for i := range machines {
		machines[i] = newMachine(t)
		machines[i].connect(network.url, server.setup().AgentToken)
	}

	// The server dies a third of the way in. Ten agents die later, each with a task in hand.
	var (
		tally    = tally{taken: map[string]int{}, abandoned: map[string]bool{}}
		racing   sync.WaitGroup
		aThirdIn = make(chan struct{})
	)
	network.dropping.Store(true)
	racers := make([]*racer, agents)
	for i, machine := range machines {
		racers[i] = startRacer(t, machine)
	}
	for _, racer := range racers {
		racing.Go(func() {
			for key := racer.claim(); key != ""; key = racer.claim() {
				switch nth := tally.take(key); {
				case nth == tasks/3:
					close(aThirdIn)
				case nth > tasks/2 && nth%20 == 0 && tally.abandon(key, killedAgents):
					racer.kill()
					return
				}
				racer.deliver(key)
			}
		})
	}
	t.Cleanup(racing.Wait)
	select {
	case <-aThirdIn:
	case <-time.After(patience):
		t.Fatal("the race did not get under way")
	}
	server.kill()
	server.start()
	racing.Wait()

	// Nothing but the lease can bring the dead agents' tasks back.
	survivor := startRacer(t, machines[0])
	eventuallyWithin(t, 2*time.Minute, func() error {
		if key := survivor.claim(); key != "" {
			tally.take(key)
			survivor.deliver(key)
		}
		if tally.claims < tasks+killedAgents {
			return fmt.Errorf("%d claims of %d", tally.claims, tasks+killedAgents)
		}
		return nil
	})

	if dropped := network.dropped.Load(); dropped < 100 || len(tally.abandoned) != killedAgents {
		t.Errorf("the race was too easy: %d replies dropped, %d agents killed", dropped, len(tally.abandoned))
	}
	for _, key := range keys {
		wantTaken := 1
		if tally.abandoned[key] {
			wantTaken++
		}
		task := server.task(owner.APIToken, key)
		written := map[api.MessageKind]int{}
		for _, message := range task.Messages {
			written[message.Kind]++
		}
		if tally.taken[key] != wantTaken || task.Status != api.InReview || written[api.CommentMessage] != 1 || written[api.ReportMessage] != 1 {
			t.Errorf("%s was taken %d times (want %d), is %s and has the messages %v", key, tally.taken[key], wantTaken, task.Status, written)
		}
	}
}

// tally is what the agents themselves saw.
type tally struct {
	mutex     sync.Mutex
	claims    int
	taken     map[string]int
	abandoned map[string]bool
}

// take counts a claim and returns its number.
func (t *tally) take(key string) int {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.taken[key]++
	t.claims++
	return t.claims
}

// abandon notes that a task's holder is about to die, unless enough have.
func (t *tally) abandon(key string, enough int) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.abandoned) < enough {
		t.abandoned[key] = true
	}
	return t.abandoned[key]
}

// racer calls Belay's tools as an agent program would. Its methods may be
// called from any goroutine.
type racer struct {
	t       *testing.T
	session *mcp.ClientSession
	kill    func()
}

func startRacer(t *testing.T, m *machine) *racer {
	t.Helper()
	cmd := m.command(m.repo, m.client, "mcp")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "racer"}, nil).Connect(context.Background(), &mcp.CommandTransport{Command: cmd}, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() }) // it fails for a killed agent
	return &racer{t, session, func() {
		if err := cmd.Process.Kill(); err != nil {
			t.Error(err)
		}
	}}
}

func (r *racer) call(tool string, input arguments) string {
	result, err := r.session.CallTool(r.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: input})
	if err != nil {
		r.t.Errorf("%s: %v", tool, err)
		return ""
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError || strings.Contains(text, "Stop working") {
		r.t.Errorf("%s: %s", tool, text)
	}
	return text
}

var taskKey = regexp.MustCompile(`SHOP-\d+`)

// claim returns the key of the next task, or "" when none is ready.
func (r *racer) claim() string { return taskKey.FindString(r.call("next_task", arguments{})) }

func (r *racer) deliver(key string) {
	r.call("comment", arguments{"body": "Working on " + key})
	r.call("report", arguments{"summary": "Finished " + key})
}

// lossyProxy passes every request on, and loses the reply to some writes after
// the server has made them.
type lossyProxy struct {
	url             string
	dropping        atomic.Bool
	writes, dropped atomic.Int64
}

func startLossyProxy(t *testing.T, address string) *lossyProxy {
	t.Helper()
	target, err := url.Parse(address)
	must(t, err)
	p := &lossyProxy{}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(reply *http.Response) error {
		if p.dropping.Load() && reply.Request.Method == http.MethodPost && p.writes.Add(1)%11 == 0 {
			p.dropped.Add(1)
			return errors.New("dropped")
		}
		return nil
	}
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) } // hangs up
	proxy.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	listener := httptest.NewServer(proxy)
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	p.url = listener.URL
	return p
}
