//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"belay/internal/api"
	"belay/internal/client/files"
)

// startRunner starts belay-agent run with a program and a model of its own. The
// agent that it returns is whichever the runner has started.
func (m *machine) startRunner(p program, flags ...string) *agent {
	m.t.Helper()
	model := startModel(m.t)
	return &agent{t: m.t, program: p, model: model, process: start(m.t, m.runner(p, model.url, flags...))}
}

func (m *machine) runner(p program, modelURL string, flags ...string) *exec.Cmd {
	m.t.Helper()
	if p.kind == gemini.kind {
		flags = append(flags, "--", "--model", "gemini-2.5-pro")
	}
	installed, err := exec.LookPath(p.headless[0])
	must(m.t, err)
	cmd := m.command(m.repo, m.client, append([]string{"run"}, flags...)...)
	cmd.Env = append(cmd.Env, "NPM_TOKEN=npm-secret", "SHOP_TEST_KEY=wanted",
		"PATH="+strings.Join([]string{filepath.Dir(m.client), filepath.Dir(installed), nodeDir(), "/usr/bin", "/bin"}, ":"))
	cmd.Env = append(cmd.Env, p.pointAt(m, modelURL)...)
	return cmd
}

// withOrigin gives the repository a remote, and returns its path.
func (m *machine) withOrigin() string {
	m.t.Helper()
	origin := filepath.Join(m.home, "origin.git")
	m.git("clone", "--bare", ".", origin)
	m.git("remote", "add", "origin", origin)
	return origin
}

// endTurn lets the agent program exit, while the runner goes on.
func (a *agent) endTurn() {
	a.t.Helper()
	a.begin(toolCall{})
}

func (a *agent) shows(words ...string) {
	a.t.Helper()
	eventually(a.t, func() error { return contains(a.process.output.String(), words...) })
}

func (team team) awaitStatus(task api.Task, want api.Status) (now api.Task) {
	team.server.t.Helper()
	eventually(team.server.t, func() error {
		if now = team.server.task(team.APIToken, task.Key); now.Status != want {
			return fmt.Errorf("%s is %s, want %s", task.Key, now.Status, want)
		}
		return nil
	})
	return now
}

func TestTheRunnerFinishesThreeTasksAndParksOne(t *testing.T) {
	withEachProgram(t, func(t *testing.T, p program) {
		team := startTeamWith(t, p)
		machine := team.machine
		origin := machine.withOrigin()
		var tasks []api.Task
		for _, title := range []string{"Choose the currency", "Add the cart", "Add the till"} {
			tasks = append(tasks, team.server.createTask(team.APIToken, title))
		}
		agent := machine.startRunner(p, "--keep-env", "SHOP_TEST_KEY")
		worktreeOf := func(task api.Task) string {
			agent.shows(task.Key + "  Working in")
			found, err := filepath.Glob(filepath.Join(machine.home, "belay-worktrees", "*", task.Key))
			must(t, err)
			return found[0]
		}
		deliver := func(task api.Task, file string) {
			t.Helper()
			agent.begin(p.write(filepath.Join(worktreeOf(task), file), task.Title))
			agent.wantSuccess()
			agent.belay("report", arguments{"summary": "Wrote " + file})
			agent.endTurn()
			if got := team.awaitStatus(task, api.InReview).Branch; got != "belay/"+strings.ToLower(task.Key) {
				t.Errorf("%s is on the branch %q", task.Key, got)
			}
		}

		must(t, contains(agent.shell(`echo "draft" > draft.txt; echo "in $PWD, with [$NPM_TOKEN$ANTHROPIC_API_KEY$OPENAI_API_KEY$GEMINI_API_KEY] and [$SHOP_TEST_KEY]"`),
			"in "+worktreeOf(tasks[0])+", with [] and [wanted]"))
		must(t, contains(agent.belay("ask_human", arguments{"question": "Which currency?", "options": []string{"Euros", "Pounds"}}), "is parked"))
		agent.endTurn()
		deliver(tasks[1], "cart.txt")
		deliver(tasks[2], "till.txt")
		team.awaitStatus(tasks[0], api.Waiting)

		agent.shows("Waiting for a task.")
		before := len(agent.model.received())
		team.person.open(tasks[0].URL)
		team.person.see("Which currency?", "Parked until the question is answered.")
		<-time.After(3 * time.Second) // an absence has no event to wait for
		if idle := len(agent.model.received()) - before; idle > 0 {
			t.Errorf("the model got %d requests while the runner was idle", idle)
		}
		team.person.click("Euros")
		deliver(tasks[0], "currency.txt")
		must(t, contains(strings.Join(agent.model.received()[before:], ""), "answered: Euros", "draft.txt")) // in the same conversation

		for branch, want := range map[string]string{"belay/shop-1": "currency.txt\ndraft.txt\n", "belay/shop-2": "cart.txt\n", "belay/shop-3": "till.txt\n"} {
			if got := run(t, machine.command(origin, "git", "diff", "--name-only", "main", branch)); got != want {
				t.Errorf("%s changes %q, want %q", branch, got, want)
			}
		}
		machine.wantNoFile(filepath.Join(machine.repo, "draft.txt"))
		must(t, contains(run(t, machine.command(machine.repo, machine.client, "rewind", "shop-2", "--apply")), "Deleted  cart.txt"))
		must(t, agent.process.cmd.Process.Signal(syscall.SIGINT))
		agent.process.wait()
	})
}

func TestALateApprovalResumesTheTaskAndCancellingStopsItsAgent(t *testing.T) {
	withEachProgram(t, func(t *testing.T, p program) {
		team := startTeamWith(t, p)
		task := team.server.createTask(team.APIToken, "Start the cart afresh")
		worktrees := filepath.Join(team.machine.home, "worktrees")
		worktree := filepath.Join(worktrees, task.Key)
		agent := team.machine.startRunner(p, "--hold", "0s", "--worktrees", worktrees)

		agent.begin(p.write(filepath.Join(team.machine.repo, "stray.txt"), "stray"))
		agent.wantRefusal("outside", worktree) // Gemini CLI says so itself
		const protected = "echo {} > .belay.json"
		agent.beginShell(protected)
		agent.wantRefusal("Belay parks the task")
		agent.endTurn()
		team.awaitStatus(task, api.Waiting)
		team.person.open(task.URL)
		team.person.see("Waiting for a human", "a protected path")
		team.person.look("parked")
		team.person.click("Allow once")
		agent.shell(protected)
		team.machine.wantFile(filepath.Join(worktree, ".belay.json"), "{}\n")

		agent.beginShell("echo begun > work.txt; sleep 987; echo late > work.txt")
		eventually(t, func() error { return contains(files.Text(filepath.Join(worktree, "work.txt")), "begun") })
		team.person.press("summary", "Move to")
		team.person.click("Cancelled")
		agent.shows("The agent was stopped", "its worktree is removed")
		if got := run(t, team.machine.command(team.machine.repo, "git", "show", "belay/shop-1:work.txt")); got != "begun\n" {
			t.Errorf("the branch has %q", got)
		}
		for _, dir := range files.List("/proc") {
			if environment := files.Text(dir + "/environ"); strings.Contains(environment, "HOME="+team.machine.home) && strings.Contains(files.Text(dir+"/cmdline"), "987") {
				t.Errorf("the agent's command is still running, as %s", dir)
			}
		}
	})
}

func TestWithoutItsHookClaudeCodeCanDoNothingAndIsEnded(t *testing.T) {
	t.Parallel()
	team := startTeam(t)
	task := team.server.createTask(team.APIToken, "Add the cart")
	worktrees := filepath.Join(team.machine.home, "worktrees")
	agent := team.machine.startRunner(claude, "--worktrees", worktrees, "--", "--safe-mode")
	agent.beginShell("touch unguarded.txt")
	agent.shows("belay-agent: the agent program ran without Belay's hook")
	team.awaitStatus(task, api.Queued)
	team.machine.wantNoFile(filepath.Join(worktrees, task.Key, "unguarded.txt"))
}

func TestTheRunnerPausesAtAUsageLimit(t *testing.T) {
	resets := time.Now().Add(3 * time.Hour).Unix()
	refusals := map[string]struct {
		status int
		body   string
	}{
		claude.kind: {http.StatusBadRequest, `{"type":"error","error":{"type":"invalid_request_error","message":"Your credit balance is too low to access the Anthropic API."}}`},
		codex.kind:  {http.StatusTooManyRequests, fmt.Sprintf(`{"error":{"type":"usage_limit_reached","message":"The usage limit has been reached","resets_at":%d}}`, resets)},
	}
	for _, p := range []program{claude, codex} {
		t.Run(p.kind, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int32
			provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				requests.Add(1)
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(refusals[p.kind].status)
				fmt.Fprint(w, refusals[p.kind].body)
			}))
			defer provider.Close()
			team := startTeamWith(t, p)
			task := team.server.createTask(team.APIToken, "Add the cart")
			agent := &agent{t: t, process: start(t, team.machine.runner(p, provider.URL))}
			agent.shows("Paused at the provider's usage limit until")
			before := requests.Load()

			team.awaitStatus(task, api.Queued)
			team.person.open(team.ProjectURL + "/agents")
			team.person.see("Usage limit, until")
			team.person.look("usage-limit")
			if requests.Load() != before {
				t.Error("the runner tried again by itself")
			}
			team.person.click("Resume")
			eventually(t, func() error {
				if requests.Load() == before {
					return errors.New("the runner has not tried again")
				}
				return nil
			})
		})
	}
}
