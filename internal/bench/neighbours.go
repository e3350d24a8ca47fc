package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"belay/internal/api"
)

const (
	floodConnections = 32
	slowReaders      = 100
)

// measureNeighbours times one person's work beside each kind of nuisance.
func (r *rig) measureNeighbours() {
	r.beside("nothing else", 0, nil)

	for range slowReaders {
		stalled := r.open(projectPath+"/commands.csv", "Cookie: "+r.cookie)
		defer stalled.Close()
	}
	time.Sleep(loadTime) // until their buffers are full
	r.beside(fmt.Sprint(slowReaders, " downloads that nobody reads"), 0, nil)

	r.beside("4 exports of the whole log", 4, func(isOver func() bool) {
		export := r.open(projectPath+"/commands.csv", "Cookie: "+r.cookie)
		defer export.Close()
		for !isOver() {
			must(io.CopyN(io.Discard, export, 64<<10))
		}
	})
	r.beside("8 searches of the log that read every row", 8, func(func() bool) { r.page(projectPath + "/commands?" + hardestSearch) })

	events := must(json.Marshal(sampleEvents(time.Now(), "", 1, api.MaxEvents/2)))
	usage := must(json.Marshal(sampleUsage(time.Now(), "", 1, api.MaxReplies)))
	comment := must(json.Marshal(api.NewComment{Body: "Still working."}))
	for _, flood := range []struct {
		name, path string
		body       []byte
	}{{"log events", "/commands", events}, {"usage", "/usage", usage}, {"comments", "/tasks/SHOP-2/comments", comment}} {
		r.beside("one agent's flood of "+flood.name, floodConnections, func(func() bool) {
			// New ids keep it from being taken for a repeat.
			fresh := bytes.ReplaceAll(flood.body, []byte(idMark), []byte(rand.Text()[:len(idMark)]))
			r.offer(flood.path, r.account.AgentToken, fresh)
		})
	}
}

// beside has the workers repeat a nuisance while a person opens a task and comments on it.
func (r *rig) beside(name string, workers int, nuisance func(isOver func() bool)) {
	var isOver atomic.Bool
	var times timings
	together(workers+1, func(worker int) {
		if worker > 0 {
			for !isOver.Load() {
				nuisance(isOver.Load)
			}
			return
		}
		defer isOver.Store(true)
		for began := time.Now(); time.Since(began) < loadTime; time.Sleep(5 * time.Millisecond) {
			task := fmt.Sprint("/tasks/SHOP-", 3+len(times))
			times = append(times, timed(1, func(int) {
				r.page(projectPath + task)
				post(r, task+"/comments", r.account.APIToken, api.NewComment{Body: "Looks right."})
			})...)
		}
	})
	report("A page and a comment beside "+name+", median and p99", millis(times.percentile(50))+", "+millis(times.percentile(99)), "")
}
