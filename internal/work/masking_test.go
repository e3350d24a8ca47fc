package work_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belay/db"
	"belay/internal/api"
	"belay/internal/apptest"
)

func TestTheServerMasksAnAgentsWordsAndLeavesAPersons(t *testing.T) {
	w := start(t)
	secret := "ghp_" + strings.Repeat("Zq7x", 9)
	words := "Use " + secret

	key := apptest.Decode[api.Task](w.person.Post("/tasks", api.NewTask{Title: "Look only", Limits: api.Limits{ReadOnly: true}})).Key
	w.claims(w.agent, key)
	task := "/tasks/" + key
	w.agent.Post(task+"/comments", api.NewComment{Body: words}).OK()
	w.agent.Post(task+"/questions", api.NewQuestion{Question: words, Options: []string{words, "No"}}).OK()
	w.agent.Post(task+"/switch", api.SwitchRequest{Reason: words}).OK()
	w.agent.Post(task+"/release", api.Release{Reason: words, Blocked: true}).OK()
	w.agent.Post("/tasks/"+w.claimed()+"/report", api.Report{Summary: words}).OK()
	w.agent.Post("/notes", api.NewNote{Text: words}).OK()
	w.agent.Post("/tasks", api.NewTask{Title: words, Description: words}).OK().Shows("Use [masked]")

	for _, name := range []string{db.FileName, db.FileName + "-wal"} {
		if content, err := os.ReadFile(filepath.Join(w.Config.DataDir, name)); err != nil || bytes.Contains(content, []byte(secret)) {
			t.Errorf("%s holds the secret, or cannot be read: %v", name, err)
		}
	}
	w.person.Post("/tasks", api.NewTask{Title: words}).OK().Shows(secret)
}
