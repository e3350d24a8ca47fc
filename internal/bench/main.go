// Command bench builds a large database, drives the real programs against it on
// loopback and prints a table. Run it from the repository's root, on Linux:
//
//	go run ./internal/bench [-scale 10]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"time"
)

func main() {
	scale := flag.Float64("scale", 1, "the database's size: 1 is a million log rows, 10,000 tasks and 100,000 feed entries")
	only := flag.String("only", "", "take only the measures whose name matches: start, pages, bulk, client, neighbours, load, crowd, wal")
	keep := flag.String("keep", "", "a directory to keep the built database in, and to copy it from at the next run")
	flag.Parse()
	log.SetFlags(log.Ltime)
	chosen, err := regexp.Compile(*only)
	if err == nil {
		err = run(*scale, *keep, chosen)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(scale float64, keep string, chosen *regexp.Regexp) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	r := &rig{ctx: ctx}
	defer r.close()
	defer recoverFault(&err)

	r.build()
	r.prepare(int(scale*10_000), keep)
	r.startServer()
	r.signIn()
	r.addToday()
	fmt.Println("| Measure | Result | Target |\n| --- | --- | --- |")
	for _, measure := range []struct {
		name string
		take func()
	}{
		{"start", r.measureStart}, {"pages", r.measurePages}, {"bulk", r.measureBulk}, {"client", r.measureClient},
		{"neighbours", r.measureNeighbours}, {"load", r.measureLoad}, {"crowd", r.measureCrowd}, {"wal", r.measureWAL},
	} {
		if chosen.MatchString(measure.name) {
			measure.take()
		}
	}
	return nil
}

func report(measure, result, target string) {
	fmt.Printf("| %s | %s | %s |\n", measure, result, target)
}

// timings are how long each of many like things took.
type timings []time.Duration

func timed(times int, do func(i int)) timings {
	all := make(timings, times)
	for i := range all {
		began := time.Now()
		do(i)
		all[i] = time.Since(began)
	}
	return all
}

func (t timings) percentile(p int) time.Duration {
	slices.Sort(t)
	return t[(len(t)*p-1)/100]
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
