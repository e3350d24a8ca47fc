package accounts_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"belay/internal/access"
	"belay/internal/apptest"
	"belay/internal/outbox"
)

const invitationPattern = `/invitations/[a-z2-7]{26}`

// invite returns the link to copy, on a server that has no mail server.
func invite(s *apptest.Server, email string, fields ...string) string {
	return s.Owner.Post("/o/acme/invitations", append(fields, "email", email)...).Find(invitationPattern)
}

// signIn goes through the mail that such a server prints.
func signIn(s *apptest.Server, email string) *apptest.Browser {
	browser := s.NewBrowser()
	browser.Post("/signin", "email", email).OK()
	s.Settle(outbox.Mail)
	links := regexp.MustCompile(`/signin/link/\w+`).FindAllString(s.Output.String(), -1)
	browser.Get(links[len(links)-1]).OK()
	return browser
}

func TestACopiedLinkMakesTheAccountOnce(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	link := invite(s, " Developer@Example.com ", "role", s.RoleID("developer"))
	s.Owner.Get(people).Shows(developer + " Member, developer in Shop").Lacks(link)
	s.Owner.Get(link).Shows("would be signed out")

	browser := s.NewBrowser()
	browser.Get(link).Shows("Owner invited developer@example.com to Acme")
	browser.Post(link, "from", link, "name", " ").Is(http.StatusUnprocessableEntity)
	if landed := browser.Post(link, "name", "Developer").Shows("Welcome to Acme"); landed.Address != agents {
		t.Errorf("landed on %s", landed.Address)
	}
	browser.Get(members).Shows("Developer you developer@example.com developer")
	s.NewBrowser().Post(link, "name", "Again").Is(http.StatusNotFound)
	s.Owner.Post("/o/acme/invitations", "email", developer).Is(http.StatusUnprocessableEntity).Shows("in Acme already")
}

func TestALinkNeverSignsInToAnAccountThatExists(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	const rivalEmail = "rival@example.com"
	link := invite(s, rivalEmail)
	rival := s.NewBrowser()
	rival.Get(s.Setup(rivalEmail, "Rival", "Secret").SignInURL)

	for _, browser := range []*apptest.Browser{s.NewBrowser(), s.Owner} {
		browser.Get(link).Shows("has an account already")
		browser.Post(link, "name", "Rival").Is(http.StatusForbidden)
		browser.Post("/account/invitations/1/accept")
		if browser.Account() == rivalEmail {
			t.Fatal("the link signed someone in")
		}
	}
	rival.Get("/o/acme").Is(http.StatusNotFound)
	rival.Post(link).Shows("Welcome to Acme", "You are in no project yet")
}

func TestAnAdminCannotKeepAnAccountMadeInAnothersName(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	squatter := s.NewBrowser()
	squatter.Post(invite(s, developer), "name", "Developer").OK()
	rival := s.NewBrowser()
	rival.Get(s.Setup("rival@example.com", "Rival", "Secret").SignInURL)
	rival.Post("/o/rival/invitations", "email", developer).OK()
	squatter.Get("/account").Lacks("Rival")
	squatter.Post("/account/invitations/2/accept").Is(http.StatusNotFound)

	genuine := signIn(s, developer)
	if squatter.Account() != "" {
		t.Error("whoever held the copied link is still signed in")
	}
	genuine.Post(genuine.Get("/account").Find(`/account/invitations/\d+/accept`)).Shows("Welcome to Rival")
	s.MoveClock(time.Minute)
	if signIn(s, developer); genuine.Account() != developer {
		t.Error("a second sign-in ended the first")
	}
}

func TestInvitationsEnd(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	replaced, withdrawn := invite(s, developer), invite(s, developer)
	s.Owner.Post(s.Owner.Get(people).Find(`/o/acme/invitations/\d+/withdraw`)).Lacks(developer)
	declined := invite(s, "tester@example.com")
	tester := signIn(s, "tester@example.com")
	tester.Post(tester.Get("/account").Find(`/account/invitations/\d+/decline`)).Lacks("Acme")
	for _, link := range []string{replaced, withdrawn, declined} {
		s.NewBrowser().Post(link, "name", "Late").Is(http.StatusNotFound)
	}

	expiring := invite(s, developer)
	s.MoveClock(7*24*time.Hour - time.Millisecond)
	s.NewBrowser().Get(expiring).OK()
	s.MoveClock(time.Millisecond)
	s.NewBrowser().Post(expiring, "name", "Late").Is(http.StatusNotFound)
	s.Owner.Get(people).Shows("Expired", "New link")
}

func TestAMailedInvitationIsNotShownToTheAdmin(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	reply := s.Owner.Post("/o/acme/invitations", "email", developer, "rank", "admin").Shows("on its way")
	mail := s.LastMail()
	link := regexp.MustCompile(invitationPattern).FindString(mail.Text)
	if reply.Lacks(link); mail.To != developer || mail.Subject != "Join Acme on Belay" {
		t.Errorf("the mail is %+v", mail)
	}
	if html := mail.Parts["text/html"]; !strings.Contains(html, link+`"`) || strings.Contains(html+mail.Text, "Unsubscribe") {
		t.Errorf("the mail should link to the invitation, and has nothing to unsubscribe from:\n%s", html)
	}
	s.NewBrowser().Post(link, "name", "Developer").Shows("New project")
}

func TestAnInvitationThatBouncedSaysSo(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	s.SMTP.OnRecipient(func(string) error { return &smtp.SMTPError{Code: 550, Message: "no such mailbox"} })
	s.Owner.Post("/o/acme/invitations", "email", developer).OK()
	s.Settle(outbox.Mail)
	s.Owner.Get(people).Shows("Not delivered", "no such mailbox")
	s.SMTP.OnRecipient(nil)
	s.Owner.Post("/o/acme/invitations", "email", developer).Lacks("Not delivered")
	if mails := s.Mails(); len(mails) != 1 {
		t.Errorf("sent %d mails", len(mails))
	}
}

func TestInvitationsAreLimited(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	for i := range 10 {
		s.Owner.Post("/o/acme/invitations", "email", fmt.Sprintf("dev+%d@gmail.com", i)).OK()
	}
	s.Owner.Post("/o/acme/invitations", "email", "dev@gmail.com").Is(http.StatusTooManyRequests)
	s.NewBrowser().Post("/signin", "email", "dev+0@gmail.com").OK()

	s.Owner.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for i := range 190 {
		s.Owner.Post("/o/acme/invitations", "email", fmt.Sprintf("person%d@example.com", i)).Is(http.StatusSeeOther)
	}
	s.Owner.Post("/o/acme/invitations", "email", developer).Is(http.StatusTooManyRequests).Shows("200 invitations")
	s.Join("admin@example.com", access.Admin).Post("/o/acme/invitations", "email", developer).OK()
}

func TestAnAddressCannotCarryMore(t *testing.T) {
	t.Parallel()
	s := apptest.StartWithMail(t)
	for _, email := range []string{"a@example.com, b@example.com", "a@example.com\r\nBcc: b@example.com", `"a> NOTIFY=NEVER <b"@example.com`} {
		s.Owner.Post("/o/acme/invitations", "email", email).Is(http.StatusUnprocessableEntity).Shows("is not a mail address")
	}
}
