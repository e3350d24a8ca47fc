package main

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"belay/internal/api"
)

const (
	loadTime = 5 * time.Second
	// The requests of one measure are bounded in count too.
	mostRequests = 200_000
	crowdTabs    = 200
	// crowdConnections is how many of the crowd have a request under way at once.
	crowdConnections = 250
)

// rate is how many calls a second the clients get through together.
func rate(clients int, call func(n int)) float64 {
	var calls atomic.Int64
	began := time.Now()
	together(clients, func(int) {
		for time.Since(began) < loadTime && calls.Load() < mostRequests {
			call(int(calls.Add(1)))
		}
	})
	return float64(calls.Load()) / time.Since(began).Seconds()
}

func perSecond(rate float64) string { return fmt.Sprintf("%.0f a second", rate) }

func (r *rig) measureLoad() {
	report("Task list page, 8 clients", perSecond(rate(8, func(int) { r.page(projectPath + "/tasks") })), "1,500")
	report("Durable comments, 8 clients", perSecond(rate(8, func(n int) {
		post(r, fmt.Sprintf("/tasks/SHOP-%d/comments", n%r.Tasks+1), r.account.APIToken, api.NewComment{Body: "The nightly build passes again."})
	})), "1,500")
	for _, calls := range []int{1, 25} {
		batches := rate(crowdConnections, func(n int) {
			post(r, "/commands", r.Crowd[n%len(r.Crowd)], sampleEvents(time.Now(), "", n*calls, calls))
		})
		report(fmt.Sprintf("Durable log events, 1,000 agents, %d to a request", 2*calls), perSecond(batches*float64(2*calls)), "15,000")
	}
}

func (r *rig) measureCrowd() {
	r.stopServer()
	r.startServer()
	var streams []net.Conn
	defer func() {
		for _, stream := range streams {
			_ = stream.Close()
		}
	}()
	for _, token := range r.Crowd {
		streams = append(streams, r.openStream(api.Prefix+"/agent/stream", "Authorization: Bearer "+token))
	}
	for range crowdTabs {
		r.page(projectPath + "/tasks")
		streams = append(streams, r.openStream("/events?project=1", "Cookie: "+r.cookie))
	}
	report("Memory with 1,000 agents and 200 tabs connected", r.memory(), "250 MiB")
}

// openStream returns once the first event has come.
func (r *rig) openStream(path, header string) net.Conn {
	conn := r.open(path, header)
	for lines := bufio.NewReader(conn); !strings.HasPrefix(must(lines.ReadString('\n')), "event:"); {
		check(r.ctx.Err())
	}
	return conn
}
