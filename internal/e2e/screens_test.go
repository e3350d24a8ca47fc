//go:build e2e

package e2e

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/internal/access"
	"belay/internal/apptest"
	"belay/internal/mail/mailtest"
)

func TestEveryScreenOfANewInstallation(t *testing.T) {
	t.Parallel()
	server := apptest.StartEmpty(t)
	person := startTour(t, server, "new")

	person.visit("welcome", regexp.MustCompile(`/welcome/\w+`).FindString(server.Output.String()), "Set up Belay")
	person.setUpBelay()
	person.see("Agents")
	person.followLinks()
	person.visit("not found", "/nothing", "Not found")

	person.awaitWorker()
	server.Stop()
	person.visit("offline", "/offline", "No connection to Belay")
}

func TestEveryScreenOfACrowdedInstallation(t *testing.T) {
	t.Parallel()
	server := startCrowded(t)
	person := startTour(t, server.Server, "crowded")
	org := access.OrgPath(server.Project.OrgSlug)
	project := server.Project.Path

	person.visit("invitation", server.mailed(`/invitations/\w+`), "Join")
	person.visit("unsubscribe", server.mailed(`/unsubscribe/\S+`), "Unsubscribe")
	person.visit("sign in", "/signin", "Continue with GitHub")
	person.fill("Email", invitedEmail)
	person.click("Send me a link")
	person.see("Check your mail")
	person.fill("Six-digit code", "1")
	person.click("Sign in")
	person.stop("wrong code", "six digits")
	person.fill("Six-digit code", server.mailed(`(?m)^\d{6}$`))
	person.click("Sign in")
	person.stop("account with an invitation", "invited you to")
	server.NewBrowser().Post("/signin", "email", ownerEmail).OK()
	person.visit("link from another browser", server.mailed(`/signin/link/\w+`), "Sign in as")
	person.click("Sign in")
	person.see("Needs you")
	person.visit("another's set-up link", server.Setup(longEmail, "Other", "Other").SignInURL, "Sign in as")

	person.followLinks()

	// Other states of pages that links have led to.
	person.visit("board", project("tasks")+"?view=board", "In review")
	person.visit("task in review", project("tasks", server.delivered), "Accept")
	person.visit("task in a person's hands", project("tasks", server.byHand), "Deliver for review")
	person.open(server.URL + "/account")
	person.fill("What it is for", longName)
	person.click("New token")
	person.stop("new token", "Copy your token now")
	person.click("Notifications, ")
	person.stop("notification centre", "Mark all as read")
	person.open(server.URL + project("agents"))
	person.fill("Name", longName)
	person.click("Add agent")
	person.stop("new agent", "belay-agent init")
	person.open(server.URL + org + "/profiles/" + server.profile)
	person.fill("Try a command", "make deploy")
	person.fill("Forbidden", "(")
	person.click("Review changes")
	person.stop("refused profile", "missing closing")
	person.seeRows(".profile-editor label:has([aria-invalid]) + p", []string{"missing closing"})
	person.fill("Forbidden", "^echo ")
	person.click("Review changes")
	person.stop("review of a profile", "would be judged differently")

	person.readMail(server)

	person.seen["/welcome/:secret"], person.seen["/offline"] = true, true // in the tour of a new installation
	person.wantEveryRouteSeen()
}

// readMail audits one mail of each kind, known by some words in it.
func (v *tour) readMail(server *crowded) {
	v.t.Helper()
	server.Advance(24 * time.Hour) // brings the digest
	mails := server.Mails()
	for kind, words := range map[string]string{
		"invitation": "Open the invitation", "sign-in": "Sign in to Belay", "notices": "Unsubscribe", "digest": "Waiting for you",
	} {
		i := slices.IndexFunc(mails, func(mail mailtest.Mail) bool { return strings.Contains(mail.Parts["text/html"], words) })
		if i < 0 {
			v.t.Fatalf("no mail says %q", words)
		}
		v.open("data:text/html;base64," + base64.StdEncoding.EncodeToString([]byte(mails[i].Parts["text/html"])))
		v.audit(v.axe, "mail-"+kind)
	}
}
