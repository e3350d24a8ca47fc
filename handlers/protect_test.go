package handlers_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"belay/internal/access"
	"belay/internal/api"
	"belay/internal/app"
	"belay/internal/apptest"
)

func TestFormsFromOtherSitesAreIgnored(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, c := range []struct {
		header, value string
		status        int
	}{
		{"Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"Sec-Fetch-Site", "same-site", http.StatusForbidden},
		{"Origin", "https://elsewhere.example", http.StatusForbidden},
		{"Origin", s.URL + ".elsewhere.example", http.StatusForbidden},
		{"Origin", "null", http.StatusForbidden},
		{"Sec-Fetch-Site", "same-origin", http.StatusOK},
		{"Origin", s.URL, http.StatusOK},
	} {
		s.Owner.Header.Set(c.header, c.value)
		reply := s.Owner.Post("/account/name", "from", "/account", "name", "Forged").Is(c.status)
		if c.status != http.StatusOK {
			reply.Lacks("Forged")
			s.Owner.Post("/signin", "email", apptest.OwnerEmail).Is(c.status)
		}
		s.Owner.Header.Del(c.header)
	}
}

func TestEveryReplyCarriesTheGuardHeaders(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, path := range []string{"/", "/signin", "/nothing-here", api.Prefix + "/agent", "/static/belay.js"} {
		header := s.Owner.Get(path).Header
		policy := header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'self'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") ||
			header.Get("X-Content-Type-Options") != "nosniff" || header.Get("Referrer-Policy") != "same-origin" {
			t.Errorf("%s has the headers %v", path, header)
		}
	}
}

func TestCookiesAreLockedDownUnderHTTPS(t *testing.T) {
	t.Parallel()
	s := apptest.StartEmpty(t, func(config *app.Config) { config.URL = "https://belay.example.com" })
	send := func(address, cookie string) *http.Response {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, http.NoBody)
		request.Header.Set("Cookie", cookie)
		response, err := s.Router.Test(request, -1)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		return response
	}
	entered := send(s.Setup(apptest.OwnerEmail, "Acme", "Shop").SignInURL, "") //nolint:bodyclose // send does
	var session string
	for _, cookie := range entered.Cookies() {
		if !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || !strings.HasPrefix(cookie.Name, "__Host-") {
			t.Errorf("the cookie %s is open", cookie)
		} else if cookie.Name == "__Host-belay_session" {
			session = cookie.Value
		}
	}
	if entered.Header.Get("Strict-Transport-Security") == "" {
		t.Error("there is no Strict-Transport-Security")
	}
	for name, want := range map[string]int{"__Host-belay_session": http.StatusOK, "belay_session": http.StatusSeeOther} {
		if got := send("/account", name+"="+session).StatusCode; got != want { //nolint:bodyclose // send does
			t.Errorf("the cookie %s gets %d, want %d", name, got, want)
		}
	}
}

func TestAFormCannotLeadOffTheSite(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	s.Owner.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for _, from := range []string{"https://elsewhere.example", "//elsewhere.example", `/\elsewhere.example`, "/\n/elsewhere.example"} {
		if got := s.Owner.Post(s.Project.Path("agents", "1", "revoke"), "from", from).Header.Get("Location"); got != "/" {
			t.Errorf("%q leads to %q", from, got)
		}
	}
}

func TestBodiesAreBounded(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	script := s.Client(s.APIToken)
	script.With("Content-Encoding", "gzip").Post("/tasks", api.NewTask{Title: "Packed"}).Fails(api.Invalid)

	atLimit := `{"title": "Padded"}` + strings.Repeat(" ", api.MaxBodyBytes-19)
	script.Send(http.MethodPost, api.Prefix+"/tasks", "application/json", strings.NewReader(atLimit)).OK()

	// One byte more is refused on its announced length, and a client that sends it all first hears why.
	for _, body := range []string{"", atLimit + " "} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := fmt.Fprintf(conn, "POST /api/v1/tasks HTTP/1.1\r\nHost: belay\r\nContent-Length: %d\r\n\r\n%s", api.MaxBodyBytes+1, body); err != nil {
			t.Errorf("sending %d bytes: %v", len(body), err)
		}
		if reply, err := io.ReadAll(conn); !strings.Contains(string(reply), " 413 ") || !strings.Contains(string(reply), `"too_large"`) {
			t.Errorf("the server answered %q (%v)", reply, err)
		}
		conn.Close()
	}
}

func TestPagesHaveNoInlineScriptOrStyle(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	inline := regexp.MustCompile(`<script(>|[^>]*>[^<])|<style| style=| on[a-z]+=| else[ >]`) // templ prints an "else if" among attributes
	for _, path := range []string{"/signin", "/account", "/o/acme", "/o/acme/people", s.Project.Path("agents"), s.Project.Path("members")} {
		if found := inline.FindString(s.Owner.Get(path).OK().Body); found != "" {
			t.Errorf("%s has %q", path, found)
		}
	}
}

func TestStreamsTellOutsidersNothing(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	rival := s.NewBrowser()
	rival.Get(s.Setup("rival@example.com", "Rival", "Secret").SignInURL)
	outsider, member := s.Join("outsider@example.com", access.Member), s.Join("member@example.com", access.Member, "developer")
	open := func(browser *apptest.Browser) *apptest.Stream {
		stream := browser.Stream("/events?project=" + s.Project.Project.ID.String())
		stream.Next()
		return stream
	}
	watching := []*apptest.Stream{open(rival), open(outsider)}
	inside := open(member)

	s.Client(s.APIToken).Post("/tasks", api.NewTask{Title: "Fix the basket"}).OK()
	s.Owner.Post(s.Project.Path("members", s.UserID("member@example.com"), "remove")).OK()
	// The member's stream ends by itself on their removal.
	var heard string
	for name, topics := inside.Next(); name != ""; name, topics = inside.Next() {
		heard += topics + " "
	}
	if !strings.Contains(heard, "tasks") {
		t.Errorf("a member heard only %q", heard)
	}
	watching = append(watching, open(member))
	s.NewAgent().Post("/claims", struct{}{}).Is(http.StatusOK)
	s.Owner.Post("/signout").OK()

	s.Stop()
	for i, stream := range watching {
		if name, topics := stream.Next(); name != "" {
			t.Errorf("outsider %d heard %s %s", i, name, topics)
		}
	}
}
