//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
)

// dockerArgs returns what the Dockerfile gives belay after an instruction that matches.
func dockerArgs(t *testing.T, instructions ...string) (args []string) {
	t.Helper()
	dockerfile, err := os.ReadFile("../../Dockerfile")
	must(t, err)
	for _, instruction := range instructions {
		var words []string
		must(t, json.Unmarshal(regexp.MustCompile(`(?m)^` + instruction + ` (\[.*\])$`).FindSubmatch(dockerfile)[1], &words))
		args = append(args, words...)
	}
	if args[0] != "belay" {
		t.Fatalf("the Dockerfile runs %q", args)
	}
	return args[1:]
}

// newContainer prepares a server as the Dockerfile starts it.
func newContainer(t *testing.T, replica string) *server {
	s := newServer(t)
	s.args = dockerArgs(t, "ENTRYPOINT", "CMD")
	s.env = []string{
		"PATH=" + binaries, "TMPDIR=" + binaries, "BELAY_REPLICA_URL=" + replica,
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true",
	}
	return s
}

// storage is a local S3 server with the bucket "backups".
type storage struct {
	address string
	// isDown makes it refuse everything.
	isDown atomic.Bool
}

func startStorage(t *testing.T) *storage {
	s, buckets := &storage{}, s3mem.New()
	must(t, buckets.CreateBucket("backups"))
	s3 := gofakes3.New(buckets).Server()
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.isDown.Load() {
			http.Error(w, "<Error><Code>AccessDenied</Code></Error>", http.StatusForbidden)
		} else {
			s3.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(listener.Close)
	s.address = listener.URL
	return s
}

func bucketURL(endpoint, bucket string) string {
	return fmt.Sprintf("s3://%s/belay?endpoint=%s&region=us-east-1", bucket, endpoint)
}

func TestLitestreamRestoresEverythingFromS3(t *testing.T) {
	t.Parallel()
	s := newContainer(t, bucketURL(startStorage(t).address, "backups"))
	s.start()
	must(t, contains(s.output.String(), "holds no backup"))
	run(t, s.command(dockerArgs(t, "HEALTHCHECK .* CMD")...))

	account, b := s.setup(), startBrowser(t)
	task := s.createTask(account.APIToken, "Mend the cart")
	upload, content := filepath.Join(t.TempDir(), "notes.txt"), strings.Repeat("all of the upload\n", 100_000)
	must(t, os.WriteFile(upload, []byte(content), 0o600))
	b.open(account.SignInURL)
	b.open(account.ProjectURL + "/tasks/" + task.Key)
	b.click("Attach files")
	b.attach("Files", upload)
	b.click("Attach")
	b.see("Remove")
	eventually(t, func() error {
		b.open(s.url + "/o/shop/server")
		return contains(b.see("Replication"), "It was up to date at")
	})
	b.look("server")
	s.record(account.AgentToken, numbered("a", 300)...)
	s.stop()
	head := s.wantLog(numbered("a", 300))

	must(t, os.RemoveAll(s.data))
	s.start()
	run(t, s.command("log", "verify", "--head", head))
	b.open(account.ProjectURL + "/agents")
	b.see("Agent 1")
	must(t, contains(run(t, s.sqlite("SELECT email FROM users")), ownerEmail))
	restored := s.task(account.APIToken, task.Key)
	if got := (reader{t, http.DefaultClient}).get(restored.Attachments[0].URL); restored.Title != task.Title || got != content {
		t.Errorf("the task is %+v, with an upload of %d bytes", restored, len(got))
	}

	// The restored server replicates in its turn, and this time is killed.
	s.record(account.AgentToken, "later")
	eventually(t, func() error {
		spare := newContainer(t, "")
		spare.env = s.env
		spare.setup()
		return contains(run(t, spare.sqlite("SELECT event FROM command_log")), "later")
	})
	s.kill()
	must(t, os.RemoveAll(s.data))
	s.start()
	s.wantLog(append(numbered("a", 300), "later"))
}

func TestADirectoryServesAsReplica(t *testing.T) {
	t.Parallel()
	s := newContainer(t, filepath.Join(t.TempDir(), "team's backups"))
	s.start()
	s.record(s.setup().AgentToken, "at-once")
	s.stop()
	must(t, os.RemoveAll(s.data))
	s.start()
	s.wantLog([]string{"at-once"})
}

func TestWithNoReplicaTheContainerJustServes(t *testing.T) {
	t.Parallel()
	s := newContainer(t, "")
	health := dockerArgs(t, "HEALTHCHECK .* CMD")
	wantFailure(t, s.command(health...), "does not answer")
	s.start()
	run(t, s.command(health...))
	must(t, contains(signIn(t, s.setup().SignInURL).get(s.url+"/o/shop/server"), "disk alone"))
}

func TestAReplicaOutOfReachNeverYieldsAnEmptyBelay(t *testing.T) {
	t.Parallel()
	refusing := startStorage(t)
	refusing.isDown.Store(true)
	for name, replica := range map[string]string{
		"nothing listens": bucketURL("http://"+freeAddress(), "backups"),
		"access denied":   bucketURL(refusing.address, "backups"),
		"no such bucket":  bucketURL(startStorage(t).address, "mistyped"),
		"not mounted":     "file://" + filepath.Join(t.TempDir(), "disk", "belay"),
		"unknown scheme":  "s4://backups/belay",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newContainer(t, replica)
			wantFailure(t, s.command(s.args...), "the replica cannot be")
			if _, err := os.Stat(filepath.Join(s.data, "belay.db")); !os.IsNotExist(err) {
				t.Errorf("a database was made (%v)", err)
			}
		})
	}
}

func TestAFailingReplicaShowsAndHoldsNothingUp(t *testing.T) {
	t.Parallel()
	storage := startStorage(t)
	s := newContainer(t, bucketURL(storage.address, "backups"))
	account := s.setup()
	storage.isDown.Store(true)
	s.start()
	s.record(account.AgentToken, "a")
	owner := signIn(t, account.SignInURL)
	must(t, contains(owner.get(s.url+"/o/shop/server"), "On, but not copying"))

	began := time.Now()
	if s.stop(); time.Since(began) > 5*time.Second {
		t.Errorf("stopping took %v", time.Since(began))
	}
	must(t, contains(s.output.String(), "did not reach the replica"))
	storage.isDown.Store(false)
	s.start()
	eventually(t, func() error { return contains(owner.get(s.url+"/o/shop/server"), "It was up to date at") })
}
