package main

import (
	"bufio"
	"cmp"
	"fmt"
	"html"
	"log"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"belay/internal/api"
)

func (r *rig) measureStart() {
	var starts timings
	for range 5 {
		r.stopServer()
		starts = append(starts, timed(1, func(int) {
			r.startServer()
			r.page("/")
		})...)
	}
	report("Start until the first page, median", millis(starts.percentile(50)), "200 ms")
	time.Sleep(2 * time.Second) // for the first rounds of the job loop
	report("Memory, idle", r.memory(), "40 MiB")

	scripts := 0
	for _, script := range regexp.MustCompile(`<script[^>]* src="([^"]+)"`).FindAllSubmatch(r.page("/"), -1) {
		scripts += len(r.page(html.UnescapeString(string(script[1]))))
	}
	report("JavaScript on a page, uncompressed", fmt.Sprintf("%d KB", scripts/1000), "100 KB")
}

// pages start with ~ in the project. KEY is a finished task, BUSY one with a long feed, and DAY a day in the middle of the month.
var pages = strings.Fields(`/ /account /o/acme /o/acme/people /o/acme/activity /o/acme/profiles /o/acme/server /o/acme/prices /notifications
	~/tasks ~/tasks?view=board ~/tasks?status=all ~/tasks?status=done&after=KEY ~/tasks?status=cancelled ~/tasks?type=bug&priority=low
	~/tasks?status=all&assignee=manager ~/tasks?q=refund ~/tasks?q=zebra ~/tasks?q=KEY ~/tasks?view=board&q=refund ~/tasks/new
	~/tasks?q=the ~/tasks?view=board&q=the ~/tasks?q=%E6%B3%A8 ~/tasks/BUSY ~/documents/1
	~/tasks/KEY ~/tasks/KEY/questions ~/tasks/KEY/approvals ~/tasks/KEY/commands ~/tasks/KEY/edit
	~/questions ~/questions?mine=1 ~/approvals ~/approvals/1 ~/approvals/grants ~/agents ~/documents ~/trust ~/trust/switch/strict ~/members
	~/costs?period=day ~/costs?period=week ~/costs?period=month ~/costs?period=month&date=DAY
	~/commands ~/commands/1 ~/commands?verdict=ask ~/commands?verdict=deny ~/commands?outcome=failed ~/commands?outcome=declined
	~/commands?agent=7 ~/commands?agent=7&outcome=failed ~/commands?task=KEY ~/commands?from=DAY&to=DAY ~/commands?q=pytest
	~/commands?q=pytest&verdict=ask ~/commands?q=pytest&outcome=failed ~/commands?q=pytest&agent=7 ~/agents/7 ~/settings /o/acme/profiles/new`)

// hardestSearch is in no command, though each of its runs of eight characters is, so no sieve rules it out.
const hardestSearch = "q=TestCheckout/payment"

const pageTarget = 20 * time.Millisecond

func (r *rig) measurePages() {
	fill := strings.NewReplacer("~", projectPath, "BUSY", busyTask, "KEY", fmt.Sprint("SHOP-", r.Tasks/2), "DAY", midway())
	var medians, firsts timings
	var slow []string
	var slowestWithin time.Duration
	for _, page := range pages {
		times := timed(200, func(int) { r.page(fill.Replace(page)) })
		first := times[0]
		median, p99 := times.percentile(50), times.percentile(99)
		log.Printf("%9s first %9s median %9s p99  %s", millis(first), millis(median), millis(p99), page)
		medians, firsts = append(medians, median), append(firsts, first)
		if p99 > pageTarget {
			slow = append(slow, fmt.Sprintf("`%s` %s", strings.TrimPrefix(page, "~"), millis(p99)))
		} else {
			slowestWithin = max(slowestWithin, p99)
		}
	}
	report(fmt.Sprintf("The middle one of %d pages and filters, median", len(pages)), millis(medians.percentile(50)), "")
	report(fmt.Sprintf("The slowest of the %d within the target, p99", len(pages)-len(slow)), millis(slowestWithin), millis(pageTarget))
	report("The others, p99", cmp.Or(strings.Join(slow, ", "), "none"), millis(pageTarget))
	report("The slowest first view of any", millis(slices.Max(firsts)), "")
	for _, path := range []string{"/tasks", "/tasks/" + busyTask} {
		times := timed(200, func(int) { r.send(http.MethodGet, path, r.account.APIToken, nil) })
		report("`GET "+api.Prefix+path+"`, p99", millis(times.percentile(99)), "20 ms")
	}
	for _, search := range []struct{ name, query string }{
		{"a rare word", "q=zebra"}, {"common words in a new order", "q=tests/test_case"}, {"every row read", hardestSearch},
	} {
		times := timed(10, func(int) { r.page(projectPath + "/commands?" + search.query) })
		report("Text search of the log, no match, median: "+search.name, millis(times.percentile(50)), "250 ms")
	}
}

// measureBulk times what reads a whole log or database.
func (r *rig) measureBulk() {
	for _, export := range []struct{ name, path string }{
		{"the whole log", "/commands.csv"},
		{"a month of costs", "/costs.csv?period=month&date=" + midway()},
	} {
		var rows int
		took := timed(1, func(int) { rows = r.linesOf(projectPath + export.path) })[0]
		report("CSV of "+export.name, fmt.Sprintf("%s (%d lines)", seconds(took), rows), "")
	}
	verify := timed(1, func(int) { output(r.belay("log", "verify")) })[0]
	report("`belay log verify`", seconds(verify), "")
	backup := timed(1, func(int) { output(r.belay("backup", r.path("backup.db"))) })[0]
	report("`belay backup`", seconds(backup), "")
	check(os.Remove(r.path("backup.db")))
}

// linesOf counts a download's lines as they come.
func (r *rig) linesOf(path string) (n int) {
	conn := r.open(path, "Cookie: "+r.cookie)
	defer conn.Close()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	check(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		failf("GET %s: %s", path, response.Status)
	}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		n++
	}
	check(lines.Err())
	return n
}

// midway is a day in the middle of the month that was played.
func midway() string { return time.Now().Add(-history / 2).Format(time.DateOnly) }
