//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

func TestTheDemo(t *testing.T) {
	t.Parallel()
	scratch, server, person := t.TempDir(), newServer(t), startBrowser(t)
	server.args, server.env = []string{"demo"}, []string{"TMPDIR=" + scratch}
	server.start()

	person.open(server.printedLink(`/signin/setup/\S+`))
	person.see("This is a demo", "Should existing orders be recalculated?", "DROP SCHEMA public CASCADE")
	person.look("demo")
	person.click("Only new orders")
	person.see("Ready for review")
	person.click("Decline")
	person.seeRows(".rows > li", []string{"In review", "Round totals"}, []string{"In review", "migrations"})
	person.click("Make the migrations run from scratch")
	person.see("cat ~/.aws/credentials was refused", "was held, then declined")

	person.click("Visitor")
	person.click("Sign out")
	person.fill("Email", "visitor@example.com")
	person.click("Send me a link")
	person.open(server.printedLink(`/signin/link/\S+`))
	person.see("This is a demo")

	server.stop()
	if left, _ := filepath.Glob(filepath.Join(scratch, "belay-demo-*")); len(left) > 0 {
		t.Errorf("the demo left %v", left)
	}
}
