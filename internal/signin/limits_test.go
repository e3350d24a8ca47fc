package signin_test

import (
	"database/sql"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"belay/db"
	"belay/internal/app"
	"belay/internal/apptest"
)

const (
	accepted = http.StatusOK
	wrong    = http.StatusUnprocessableEntity
	limited  = http.StatusTooManyRequests
)

// together makes n requests at once, and checks how many got each status.
func together(t *testing.T, n int, want map[int]int, request func(i int) *apptest.Reply) {
	t.Helper()
	var mu sync.Mutex
	var running sync.WaitGroup
	got, start := map[int]int{}, make(chan struct{})
	for i := range n {
		running.Go(func() {
			<-start
			status := request(i).Status
			mu.Lock()
			defer mu.Unlock()
			got[status]++
		})
	}
	close(start)
	running.Wait()
	if !maps.Equal(got, want) {
		t.Fatalf("statuses %v, want %v", got, want)
	}
}

func wantMails(t *testing.T, s *apptest.MailingServer, want int) {
	t.Helper()
	if got := len(s.Mails()); got != want {
		t.Fatalf("%d mails were sent, want %d", got, want)
	}
}

func TestThreeTriesPerCode(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	a := ask(s, owner)
	together(t, 2, map[int]int{wrong: 2}, func(int) *apptest.Reply { return a.try(a.wrongCode()) })
	a.try(a.code).OK()

	s.MoveClock(time.Minute)
	a = ask(s, owner)
	together(t, 50, map[int]int{wrong: 3, limited: 47}, func(int) *apptest.Reply { return a.try(a.wrongCode()) })
	a.try(a.code).Is(limited).Shows("tried three times")
	a.Get(a.link).OK()
	wantAccount(t, a.Browser, owner)
}

func TestTwentyTriesADayAcrossMailsAndBrowsers(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	var all []attempt
	for range 8 {
		s.MoveClock(time.Minute)
		all = append(all, ask(s, owner))
	}
	together(t, 24, map[int]int{wrong: 20, limited: 4}, func(i int) *apptest.Reply { return all[i%8].try(all[i%8].wrongCode()) })

	s.Restart()
	s.Advance(24*time.Hour - time.Millisecond)
	a := ask(s, owner)
	a.try(a.code).Is(limited).Shows("only the link")
	s.NewBrowser().Get(a.link).OK()
	s.MoveClock(time.Millisecond)
	a.try(a.code).OK()
}

func TestALinkOrCodeWinsOneRace(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	a := ask(s, owner)
	together(t, 30, map[int]int{accepted: 1, http.StatusNotFound: 29}, func(i int) *apptest.Reply {
		if i%2 == 0 {
			return a.try(a.code)
		}
		return s.NewBrowser().Post(a.link)
	})
}

func TestOneMailAMinuteAndTenAnHourPerMailbox(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t, openSignUp)
	aliases := []string{"devteam@gmail.com", "Dev.Team@gmail.com", "d.evteam+%d@googlemail.com"}
	request := func(i int) *apptest.Reply {
		alias := aliases[i%3]
		if i%3 == 2 {
			alias = fmt.Sprintf(alias, i)
		}
		return s.NewBrowser().Post("/signin", "email", alias)
	}
	together(t, 100, map[int]int{accepted: 1, limited: 99}, request)
	wantMails(t, s, 1)
	for range 9 {
		s.MoveClock(time.Minute - time.Millisecond)
		request(0).Is(limited)
		s.MoveClock(time.Millisecond)
		together(t, 6, map[int]int{accepted: 1, limited: 5}, request)
	}
	wantMails(t, s, 10)

	s.MoveClock(time.Minute)
	if wait := request(0).Is(limited).Shows("Try again in 50 minutes").Header.Get("Retry-After"); wait != "3000" {
		t.Errorf("Retry-After is %s", wait)
	}
	s.Advance(50*time.Minute - time.Millisecond)
	together(t, 6, map[int]int{limited: 6}, request)
	s.MoveClock(time.Millisecond)
	together(t, 6, map[int]int{accepted: 1, limited: 5}, request)
	wantMails(t, s, 11)
}

// askVia asks for a mail to the ith address, with these X-Forwarded-For headers.
func askVia(s *apptest.MailingServer, i int, forwarded ...string) *apptest.Reply {
	browser := s.NewBrowser()
	browser.Header["X-Forwarded-For"] = forwarded
	return browser.Post("/signin", "email", fmt.Sprintf("person+%d@example.com", i))
}

func TestSixtyMailsAnHourPerNetworkAddress(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t, openSignUp)
	together(t, 100, map[int]int{accepted: 60, limited: 40}, func(i int) *apptest.Reply { return askVia(s, i, fmt.Sprintf("192.0.2.%d", i)) })
	wantMails(t, s, 60)
	s.MoveClock(time.Hour - time.Millisecond)
	askVia(s, 100).Is(limited).Shows("from your network")
	s.MoveClock(time.Millisecond)
	askVia(s, 100).OK()
}

func TestOnlyNamedProxiesSayWhereARequestIsFrom(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t, func(config *app.Config) { config.People.TrustedProxies = []string{"127.0.0.1", " 10.0.0.0/8"} })
	// The client chooses the first entry, and can move about in its /64.
	together(t, 70, map[int]int{accepted: 60, limited: 10}, func(i int) *apptest.Reply {
		return askVia(s, i, fmt.Sprintf("192.0.2.%d, 2001:db8::%x", i, i), "10.1.2.3")
	})
	askVia(s, 70, "[2001:db8::1]:4711").Is(limited)
	askVia(s, 71, "2001:db8:0:1::1").OK()
	askVia(s, 72, "2001:db8::1, 192.0.2.1").OK()
	askVia(s, 73, "not an address").OK()
}

func TestWhenCountingFailsCodesAreRefusedAndLinksSent(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	file, err := sql.Open("sqlite3", filepath.Join(s.Config.DataDir, db.FileName))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.ExecContext(t.Context(), "CREATE TRIGGER broken BEFORE INSERT ON tallies BEGIN SELECT raise(ABORT, 'broken'); END"); err != nil {
		t.Fatal(err)
	}
	a := ask(s, owner)
	a.try(a.code).Is(http.StatusInternalServerError)
	wantAccount(t, a.Browser, "")
	a.Get(a.link).OK()
	wantAccount(t, a.Browser, owner)
}
