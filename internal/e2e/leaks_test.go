//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNeitherSecretsNorOutputLeaveTheAgent(t *testing.T) {
	t.Parallel()
	const password, output = "Tr0ub4dor-in-a-command", "words-that-were-printed"
	team := startTeam(t)
	team.machine.leaveUncommittedWork(team.machine.repo)
	team.machine.write(filepath.Join(team.machine.repo, "output.txt"), output)
	team.server.createTask(team.APIToken, "Rotate the password")
	agent := team.machine.startClaude(team.machine.repo)
	agent.belay("next_task", arguments{})

	must(t, contains(agent.shell("DB_PASSWORD="+password+" cat output.txt"), output))
	agent.beginShell("DB_PASSWORD='" + password + "' " + discardChanges)
	team.person.see("DB_PASSWORD='[masked]' " + discardChanges)
	team.person.click("Allow once")
	agent.wantSuccess()
	agent.belay("report", arguments{"summary": "Connect with postgres://app:" + password + "@db/shop"})
	agent.finish()
	team.seeCalls([]string{"[masked]", "Succeeded"}, []string{"[masked] cat output.txt", "Succeeded"})

	for _, secret := range []string{password, output} {
		must(t, nowhereIn(team.server.data, secret))
		must(t, nowhereIn(filepath.Join(team.machine.home, ".belay"), secret))
		if strings.Contains(team.server.output.String(), secret) {
			t.Errorf("the server printed %s", secret)
		}
	}
	must(t, nowhereIn(team.server.data, team.AgentToken))
	must(t, nowhereIn(team.server.data, team.APIToken))
	if strings.Contains(strings.Join(agent.model.received(), ""), team.AgentToken) {
		t.Error("the model was sent the agent's token")
	}
}

func nowhereIn(dir, secret string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		if bytes.Contains(content, []byte(secret)) {
			return fmt.Errorf("%s holds %s", path, secret)
		}
		if os.IsNotExist(err) && path != dir { // a spool that was just delivered
			return nil
		}
		return err
	})
}

func TestAnImageLoadsOnlyWhenItsLinkIsOpened(t *testing.T) {
	t.Parallel()
	var visits transcript
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/favicon.ico" {
			fmt.Fprintf(&visits, "%s from %q\n", r.URL.Path, r.Referer())
			fmt.Fprint(w, "a picture")
		}
	}))
	t.Cleanup(elsewhere.Close)
	team := startTeam(t)

	team.person.click("New task")
	team.person.fill("Title", "Redraw the chart")
	team.person.fill("Description", fmt.Sprintf(`![the chart](%s/chart) <img src="%[1]s/raw" alt="the raw one"> ![local](/healthz) <video poster="%[1]s/poster"></video>`, elsewhere.URL))
	team.person.click("Create task")
	team.person.see("SHOP-1", "the chart", "the raw one", "local")
	team.person.seeRows(".prose a", []string{"the chart"}, []string{"the raw one"})
	team.person.seeRows(".prose :is(img, video)")
	team.person.click("the chart")
	team.person.see("a picture")

	if got, want := visits.String(), "/chart from \"\"\n"; got != want {
		t.Errorf("the other site saw %q, want %q", got, want)
	}
}
