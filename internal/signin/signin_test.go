package signin_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"belay/internal/access"
	"belay/internal/app"
	"belay/internal/apptest"
	"belay/internal/outbox"
	"belay/internal/signin"
)

const owner = apptest.OwnerEmail

var (
	linkPattern = regexp.MustCompile(`http://\S+/signin/link/\w+`)
	codePattern = regexp.MustCompile(`(?m)^\d{6}$`)
)

// attempt is a browser that has asked for a mail, with what the mail said.
type attempt struct {
	*apptest.Browser
	link, code string
}

func ask(s *apptest.MailingServer, email string, fields ...string) attempt {
	browser := s.NewBrowser()
	browser.Post("/signin", append(fields, "email", email)...).OK()
	return read(s, browser)
}

func read(s *apptest.MailingServer, browser *apptest.Browser) attempt {
	text := s.LastMail().Text
	return attempt{browser, linkPattern.FindString(text), codePattern.FindString(text)}
}

func TestTheHTMLOfTheMailHasTheLinkAndTheCodeToo(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	asked := ask(s, apptest.OwnerEmail)
	html := s.LastMail().Parts["text/html"]
	if !strings.Contains(html, `href="`+asked.link+`"`) || !strings.Contains(html, ">"+asked.code+"<") {
		t.Errorf("no %s or no %s in:\n%s", asked.link, asked.code, html)
	}
}

func (a attempt) try(code string) *apptest.Reply {
	return a.Post("/signin/code", "from", "/signin/code", "code", code)
}

func (a attempt) wrongCode() string {
	if a.code == "000000" {
		return "000001"
	}
	return "000000"
}

func wantAccount(t *testing.T, browser *apptest.Browser, email string) {
	t.Helper()
	if got := browser.Account(); got != email {
		t.Errorf("signed in as %q, want %q", got, email)
	}
}

func openSignUp(config *app.Config) { config.People.OpenSignUp = true }

func TestCodeSignsInOnceHoweverItIsTyped(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	a := ask(s, "  Owner@Example.COM ", "next", s.Project.Path("agents"))
	a.try("12345").Is(http.StatusUnprocessableEntity).Shows("six digits")
	if landed := a.try(" " + a.code[:3] + "\u00a0-" + a.code[3:] + "\u200b\n").OK(); landed.Address != s.Project.Path("agents") {
		t.Errorf("landed on %s", landed.Address)
	}
	wantAccount(t, a.Browser, owner)
	a.try(a.code).Is(http.StatusNotFound)
	a.Get(a.link).Is(http.StatusNotFound).Shows("used already")
}

func TestCodeWorksOnlyInTheBrowserThatAsked(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	a := ask(s, owner)
	attempt{Browser: s.NewBrowser()}.try(a.code).Is(http.StatusNotFound).Shows("only in the browser that asked")
	s.MoveClock(time.Minute)
	if other := ask(s, owner); other.code != a.code {
		other.try(a.code).Is(http.StatusUnprocessableEntity)
	}
	a.try(a.code).OK()
}

func TestLinkSignsInAtOnceWhereItWasAskedFor(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	a := ask(s, owner)
	a.Send(http.MethodHead, a.link, "", nil).OK()
	a.Header.Set("Sec-Purpose", "prefetch")
	a.Get(a.link).Shows("Sign in as")
	a.Header.Del("Sec-Purpose")
	wantAccount(t, a.Browser, "")

	a.Get(a.link).OK()
	wantAccount(t, a.Browser, owner)
	a.try(a.code).Is(http.StatusNotFound)
}

func TestLinkElsewhereIsSpentOnlyByAClick(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	a := ask(s, owner)
	scanner := s.NewBrowser()
	for range 2 {
		scanner.Get(a.link).OK().Shows("Sign in as owner@example.com?").Lacks("signed out")
	}
	wantAccount(t, scanner, "")

	member := s.Join("member@example.com", access.Member)
	member.Get(a.link).Shows("Sign in as owner@example.com?", "signed in as member@example.com", "would be signed out")
	wantAccount(t, member, "member@example.com")
	member.Post(a.link).OK()
	wantAccount(t, member, owner)
	wantAccount(t, a.Browser, "")
	scanner.Post(a.link).Is(http.StatusNotFound)
}

func TestLinkAndCodeExpire(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	a := ask(s, owner)
	s.MoveClock(signin.Life - time.Millisecond)
	s.NewBrowser().Get(a.link).OK()
	s.MoveClock(time.Millisecond)
	a.try(a.code).Is(http.StatusNotFound)
	a.Post(a.link).Is(http.StatusNotFound)
}

func TestRepliesDoNotSayWhoHasAnAccount(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	replies := func(email string) (seen []string) {
		a := attempt{Browser: s.NewBrowser()}
		for _, reply := range []*apptest.Reply{a.Post("/signin", "email", email), a.Post("/signin", "from", "/signin", "email", email)} {
			seen = append(seen, http.StatusText(reply.Status), strings.ReplaceAll(reply.Body, email[:5], ""))
		}
		a = read(s, a.Browser)
		for range 4 {
			reply := a.try(a.wrongCode())
			seen = append(seen, http.StatusText(reply.Status), strings.ReplaceAll(reply.Text(), email, ""))
		}
		return seen
	}
	known, unknown := replies(owner), replies("ghost@example.com")
	for i := range known {
		if known[i] != unknown[i] {
			t.Errorf("an account gets:\n%s\nand a stranger:\n%s", known[i], unknown[i])
		}
	}
	if mails := s.Mails(); len(mails) != 1 || mails[0].To != owner {
		t.Errorf("sent %+v", mails)
	}
}

func TestSignUpIsOpenOnlyByTheOperatorsSwitch(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t, openSignUp)
	a := ask(s, "newcomer@example.com")
	a.Get(a.link).Shows("You are in none yet").Lacks("Acme")
	a.Post("/orgs", "name", "Acme").Shows("New project").Lacks("Shop")
	a.Get("/o/acme-2").OK()

	late := ask(s, "late@example.com")
	s.Config.People.OpenSignUp = false
	s.Restart()
	late.Get(late.link).Is(http.StatusForbidden).Shows("has no account here")
}

func TestAliasesAreDifferentPeople(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t, openSignUp)
	s.Join("dev.team@gmail.com", access.Admin)
	a := ask(s, "devteam@gmail.com")
	a.Get(a.link).Lacks("Acme")
	wantAccount(t, a.Browser, "devteam@gmail.com")
}

func TestWithNoMailServerTheConsoleGetsTheMail(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	browser := s.NewBrowser()
	browser.Get("/signin").Shows("server's console")
	browser.Post("/signin", "email", owner).Shows("server's console").Lacks("/signin/link/")
	s.Settle(outbox.Mail)
	browser.Get(linkPattern.FindString(s.Output.String()))
	wantAccount(t, browser, owner)
}

func TestMailThatFailedIsSentAfterARestart(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	s.SMTP.OnRecipient(func(string) error { return &smtp.SMTPError{Code: 451, Message: "try later"} })
	browser := s.NewBrowser()
	browser.Post("/signin", "email", owner).OK()
	if mails := s.Mails(); len(mails) != 0 {
		t.Fatalf("sent %+v", mails)
	}
	s.SMTP.OnRecipient(nil)
	s.Restart()
	s.Advance(5 * time.Second)
	a := read(s, browser)
	s.Restart()
	a.HTTP.CloseIdleConnections()
	a.try(a.code).OK()
	wantAccount(t, browser, owner)
}

func TestAHangingMailServerHoldsUpNothing(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	reached, release := make(chan struct{}), make(chan struct{})
	s.SMTP.OnRecipient(func(string) error {
		close(reached)
		<-release
		return nil
	})
	s.NewBrowser().Post("/signin", "email", owner).OK()
	<-reached
	s.Advance(time.Second)
	s.Owner.Post("/account/name", "name", "Renamed").OK()
	close(release)
	if mails := s.Mails(); len(mails) != 1 {
		t.Errorf("sent %d mails", len(mails))
	}
}

func TestACopyOfTheDatabaseSignsNobodyIn(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	a := ask(s, owner)
	mark := a.Get("/signin").Header.Get("Set-Cookie")
	mark = regexp.MustCompile(`belay_mark=(\w+)`).FindStringSubmatch(mark)[1]
	s.Stop()

	file, err := os.ReadFile(filepath.Join(s.Config.DataDir, "belay.db"))
	if err != nil || !bytes.Contains(file, []byte(owner)) {
		t.Fatalf("read the database: %v", err)
	}
	for _, secret := range []string{path.Base(a.link), a.code, mark} {
		if bytes.Contains(file, []byte(secret)) {
			t.Errorf("the database holds %s", secret)
		}
	}
	// Even with the mark, the copy cannot tell which code is right.
	s.Config.DataDir, s.Config.Console = t.TempDir(), io.Discard
	if err := os.WriteFile(filepath.Join(s.Config.DataDir, "belay.db"), file, 0o600); err != nil {
		t.Fatal(err)
	}
	s.Restart()
	a.HTTP.CloseIdleConnections()
	a.try(a.code).Is(http.StatusUnprocessableEntity)
	a.Get(a.link).OK()
}

func TestNextStaysOnThisSite(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	for _, next := range []string{"https://elsewhere.example/", "//elsewhere.example", `/\elsewhere.example`, "/\t/elsewhere.example", "javascript:alert(1)"} {
		a := ask(s, owner, "next", next)
		a.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		if got := a.Get(a.link).Header.Get("Location"); got != "/" {
			t.Errorf("%q leads to %q", next, got)
		}
		s.MoveClock(time.Minute)
	}
}

func TestLinksComeFromTheConfiguredAddress(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t, func(config *app.Config) { config.People.TrustedProxies = []string{"127.0.0.1"} })
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/signin", strings.NewReader("email="+owner))
	request.Host = "elsewhere.example"
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "X-Forwarded-Host": {"elsewhere.example"}}
	response, err := s.NewBrowser().HTTP.Transport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if text := s.LastMail().Text; !strings.Contains(text, s.URL+"/signin/link/") || strings.Contains(text, "elsewhere") {
		t.Errorf("the mail says:\n%s", text)
	}
}
