//go:build e2e

package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
)

func TestTheRuleTesterAnswersAsYouType(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	account := server.setup()
	b := startBrowser(t)
	b.open(account.SignInURL)
	b.open(account.ProjectURL + "/trust")

	b.fill("Try a command", "git push origin topic")
	b.see("No rule of the profile holds it back")
	b.do(chromedp.KeyEvent(" --force"))
	b.see("Risky command\n")
	b.look("trust")

	b.click("Switch profile")
	b.click("Manage profiles")
	b.click("Customise Standard")
	b.fill("Try a command", "make deploy")
	b.see("No rule of the profile holds it back", "It depends on what is in Makefile")
	// The verdict follows the draft too, which has no name yet and is not saved.
	b.fill("Forbidden commands", "^make (deploy")
	b.see("is not a regular expression")
	b.do(chromedp.KeyEvent("|release)"))
	b.see("Profile rule", "The profile forbids commands that match ^make (deploy|release)")
	b.look("profile-editor")
	b.fill("Name", "Careful")
	b.click("Save profile")
	b.see("The profile is saved")

	b.open(account.ProjectURL + "/trust")
	b.click("Switch profile")
	b.click("Careful")
	b.see("From Standard to Careful")
	b.look("profile-switch")
	b.click("Switch to Careful")
	b.see("Agents work under Careful")
	b.fill("Try a command", "make release")
	b.see("The profile forbids commands that match")

	// Someone else's change shows in the open page, and in its verdict.
	other := startBrowser(t)
	other.open(server.setup().SignInURL)
	other.open(account.ProjectURL + "/trust")
	other.click("Edit profile")
	other.fill("Forbidden commands", "^make clean")
	other.click("Review changes")
	other.see("Nothing is saved yet")
	other.look("profile-review")
	other.click("Save profile")
	b.see("^make clean", "No rule of the profile holds it back")
}

func TestTrustSettingsAreSavedInPlace(t *testing.T) {
	t.Parallel()
	server, person := startServer(t), startBrowser(t)
	account := server.setup()
	person.open(account.SignInURL)
	person.open(account.ProjectURL + "/trust")

	person.fill("A request expires after", "a while\r")
	person.seeRows("label:has([aria-invalid])", []string{"A request expires after"})
	person.fill("A request expires after", "90\r")
	person.see("The approval settings are saved")
	for _, state := range []string{"true", "false"} {
		person.enter("Let an agent switch to writing by itself")
		person.seeRows("[role=switch][aria-checked="+state+"]", []string{"Let an agent switch"})
	}
	person.open(person.address())
	person.wantTyped("A request expires after", "1 h 30 min")
}
