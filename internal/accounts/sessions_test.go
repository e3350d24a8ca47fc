package accounts_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"belay/db"
	"belay/internal/access"
	"belay/internal/accounts"
	"belay/internal/api"
	"belay/internal/apptest"
	"belay/views"
)

func ownersOtherBrowser(s *apptest.Server, userAgent string) *apptest.Browser {
	browser := s.NewBrowser()
	browser.Header.Set("User-Agent", userAgent)
	browser.Get(s.Setup(apptest.OwnerEmail, "Acme", "Shop").SignInURL).OK()
	return browser
}

// copyOf returns a browser that has the same cookies.
func copyOf(s *apptest.Server, browser *apptest.Browser) *apptest.Browser {
	site, _ := url.Parse(s.URL)
	other := s.NewBrowser()
	other.HTTP.Jar.SetCookies(site, browser.HTTP.Jar.Cookies(site))
	return other
}

func TestASessionLastsThirtyDaysAndIsThenSwept(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.MoveClock(accounts.SessionLife - time.Millisecond)
	s.Owner.Get(agents).Shows("Agent 1")
	s.MoveClock(time.Millisecond)
	if landed := s.Owner.Get(agents).Address; landed != "/signin?next="+url.QueryEscape(agents) {
		t.Errorf("landed on %s", landed)
	}
	s.Advance(time.Hour)
	if kept, err := s.Store.UserSessions(t.Context(), s.Project.User, db.Time{Time: time.Unix(1, 0)}); len(kept) != 0 || err != nil {
		t.Errorf("the database keeps %+v (%v)", kept, err)
	}
}

func TestAPersonSeesAndEndsTheirOwnSessions(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	tablet := ownersOtherBrowser(s, "Mozilla/5.0 (Linux; Android 14) Chrome/120.0 Safari/537.36")
	phone := ownersOtherBrowser(s, "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Version/17.0 Safari/604.1")
	end := s.Owner.Get("/account").Shows("Safari on iPhone", "Chrome on Android", "This browser").Find(`/account/sessions/\d+/end`)
	member := s.Join(developer, access.Member)
	member.Post(end)
	events := phone.Stream("/events")
	if name, _ := events.Next(); name != "ready" {
		t.Fatal("someone else ended the session")
	}

	s.Owner.Post(end).Lacks("iPhone")
	events.Next()
	if name, _ := events.Next(); name != "" || phone.Account() != "" || tablet.Account() == "" {
		t.Error("the phone is not cut off, or the tablet is")
	}
	s.Owner.Post("/account/sessions/end").Shows("This browser")
	if tablet.Account() != "" || member.Account() == "" {
		t.Error("ending all others missed the tablet, or hit another person")
	}
	stolen := copyOf(s, s.Owner)
	if s.Owner.Post("/signout"); stolen.Account() != "" {
		t.Error("the cookie works after signing out")
	}
}

func TestAnOpenPageWhoseSessionEndedIsReturnedTo(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	browser := s.NewBrowser()
	browser.Header.Set("HX-Request", "true")
	browser.Header.Set("HX-Current-URL", s.URL+"/account?a=b")
	browser.Header.Set(views.RefreshHeader, "true")
	if to := browser.Get("/notifications/latest").Header.Get("HX-Redirect"); to != "/signin?next=%2Faccount%3Fa%3Db" {
		t.Errorf("the bell's panel leads to %q", to)
	}
}

func TestAStreamWhoseSessionEndedIsToldToStop(t *testing.T) {
	t.Parallel()
	browser := apptest.Start(t).NewBrowser()
	browser.Header.Set("Accept", "text/event-stream")
	if reply := browser.Get("/events"); reply.Status != http.StatusNoContent {
		t.Errorf("the stream is answered with %d from %s", reply.Status, reply.Address)
	}
}

func TestASetupLinkDoesNotSwitchAccountsSilently(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	member := s.Join(developer, access.Member)
	before, link := copyOf(s, member), s.Setup(apptest.OwnerEmail, "Acme", "Shop").SignInURL
	s.NewBrowser().Send(http.MethodHead, link, "", nil).OK()
	member.Get(link).Shows("Sign in as owner@example.com?", "signed in as developer@example.com")
	if member.Account() != developer {
		t.Fatal("opening the link switched accounts")
	}
	if member.Post(link); member.Account() != apptest.OwnerEmail || before.Account() != "" {
		t.Error("the click did not switch accounts, or left the old session alive")
	}
}

func TestPersonalTokens(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	member := s.Join(developer, access.Member, "developer")
	member.Post("/account/name", "name", " Renamed  Developer ").Shows("Renamed Developer")
	script := personalToken(s, member)
	script.Post("/tasks", api.NewTask{Title: "Imported"}).OK()
	revoke := member.Get("/account").Shows("Importer Shop, last used").Lacks(script.Token).Find(`/account/tokens/\d+/revoke`)
	s.Owner.Post(revoke).Is(http.StatusNotFound)
	member.Post(revoke).Lacks("Importer")
	script.Get("/tasks").Fails(api.Revoked)
	s.Owner.Get("/o/acme/activity").Shows("Renamed Developer revoked the API token Importer", "Renamed Developer made the API token Importer")
}
