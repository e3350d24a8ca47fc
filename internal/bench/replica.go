package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"belay/db"
)

const (
	sustainedTime = time.Minute
	batchCalls    = 25
)

// measureWAL writes as fast as the server takes it, first alone and then beside Litestream.
func (r *rig) measureWAL() {
	r.sustain("without a replica")

	output(exec.CommandContext(r.ctx, "go", "build", "-o", r.path("litestream"), "github.com/benbjohnson/litestream/cmd/litestream"))
	r.stopServer()
	r.startServer("--replica-url", r.path("replica"))
	log.Print("waiting for Litestream's first copy")
	for giveUp := time.Now().Add(20 * time.Minute); len(must(filepath.Glob(r.path("replica/ltx/9/*.ltx")))) == 0; time.Sleep(time.Second) {
		if check(r.ctx.Err()); time.Now().After(giveUp) {
			failf("Litestream made no copy")
		}
	}
	r.sustain("with Litestream")
	r.stopServer()
	r.startServer()
}

func (r *rig) sustain(how string) {
	const writers = 32
	var sent, recorded atomic.Int64
	var largest int64
	slowest := make([]time.Duration, writers)
	began := time.Now()
	together(writers+1, func(worker int) {
		for time.Since(began) < sustainedTime {
			if worker == writers { // a reader, which a checkpoint has to wait for
				r.page(projectPath + "/commands")
				largest = max(largest, must(os.Stat(r.path("data/"+db.FileName+"-wal"))).Size())
				time.Sleep(10 * time.Millisecond)
				continue
			}
			n := int(sent.Add(1))
			batch := must(json.Marshal(sampleEvents(time.Now(), "", n*batchCalls, batchCalls)))
			slowest[worker] = max(slowest[worker], timed(1, func(int) {
				if r.offer("/commands", r.Crowd[n%len(r.Crowd)], batch) {
					recorded.Add(2 * batchCalls)
				}
			})[0])
		}
	})
	report("The largest WAL in a minute of writing flat out, "+how, fmt.Sprintf("%d MB (%s; the slowest request %s)",
		largest/1e6, perSecond(float64(recorded.Load())/sustainedTime.Seconds()), millis(slices.Max(slowest))), "bounded")
}
