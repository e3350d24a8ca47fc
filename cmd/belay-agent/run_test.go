package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"belay/internal/api"
	"belay/internal/client/files"
	"belay/internal/client/repo"
	"belay/internal/client/shipper"
	"belay/internal/guard"
)

func TestFailedAttemptsSayWhyAndEndWithAPerson(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	key := w.file(api.NewTask{Title: "Fix the cart"})
	r := w.startRunner()
	r.next().exit(`echo '{"type":"assistant","message":{"content":[{"type":"text","text":"I added a rate limit."}]}}'`)
	r.next().exit("echo 'out of memory, with the key ghp_" + strings.Repeat("a1B2", 9) + "' >&2; exit 3")
	third := r.next()
	contains(t, third.prompt, "Fix the cart", "I added a rate limit.")
	third.exit("exit")

	_, messages := w.reaches(key, api.Blocked)
	contains(t, messages, "Claude Code ended without reporting.", "(exit status 3)", "out of memory", "3 attempts failed")
	r.shows("It is blocked, and needs a person: http")
	if strings.Contains(messages+r.screen.String(), "a1B2a1B2") {
		t.Errorf("a secret got out:\n%s", messages)
	}
}

func TestAnAttemptPastItsTimeLimitIsEnded(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	key := w.file(api.NewTask{Title: "Fix the cart"})
	r := w.startRunner("--time-limit", "4s")
	agent := r.nextSilent()
	w.must(w.server.Accounts.PauseAgent(t.Context(), w.server.Project, firstAgent))
	agent.awaitEnd()
	_, messages := w.reaches(key, api.Queued)
	contains(t, messages, "ran past its time limit of 4s")
	r.shows("Paused. Resume it on the Agents page.")
}

func TestCtrlCKeepsTheWorkAndIsNoFailure(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	origin := w.withOrigin()
	key := w.file(api.NewTask{Title: "Fix the cart"})
	for _, file := range []string{"a.txt", "b.txt", "c.txt"} {
		r := w.startRunner()
		agent := r.next()
		agent.put(file, "half done")
		w.must(r.Process.Signal(os.Interrupt))
		r.wait().exits(0)
		agent.awaitEnd()
		agent.before(bash("ls")).answers("deny", "The runner that started this agent is gone")
	}
	if task, _ := w.reaches(key, api.Queued); task.Branch != "belay/shop-1" {
		t.Errorf("the task's branch is %q", task.Branch)
	}
	contains(t, origin.git("diff", "--name-only", "main", "belay/shop-1"), "a.txt\nb.txt\nc.txt\n")
}

func TestCancellingStopsTheAgentAndKeepsTheWork(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	origin := w.withOrigin()
	key := w.file(api.NewTask{Title: "Fix the cart"})
	r := w.startRunner()
	agent := r.next()
	agent.put("a.txt", "half done")
	w.must(w.server.Work.Move(t.Context(), w.server.Project, key, api.Cancelled))
	agent.awaitEnd()
	r.shows(`The agent was stopped, since the task is no longer this agent's. Its status is now "cancelled".`)
	contains(t, origin.git("show", "belay/shop-1:a.txt"), "half done")
}

func TestTheRunnerStopsAtWhatAPersonMustMend(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	key := w.file(api.NewTask{Title: "Fix the cart"})
	for phrase, last := range map[string]string{
		"ran without Belay's hook": `echo '{"type":"assistant"}'; sleep 600`,
		"cannot sign in":           `echo '{"type":"result","is_error":true,"result":"Not logged in"}'; exit 1`,
	} {
		r := w.startRunner()
		r.nextSilent().exit(last)
		r.ends(1, phrase)
		w.reaches(key, api.Queued)
	}
}

func TestUnderARunnerTheHookIsTheAuthority(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	key := w.file(api.NewTask{Title: "Fix the cart"})
	r := w.startRunner("--hold", "0s", "--", "--model", "large")
	agent := r.next()
	agent.before(bash("make test")).answers("allow")
	agent.before(tool("Read", fields{"file_path": agent.path("web/app.js")})).answers("allow")
	w.before(bash("make test")).answers("") // a person's own session beside it

	inMain := agent
	inMain.dir = w.root
	inMain.before(tool("Write", fields{"file_path": w.path("a.txt")})).answers("deny", "It writes outside "+agent.root)
	adrift := agent
	adrift.dir = w.home
	adrift.before(bash("ls")).answers("deny", "not connected any more")
	agent.before(tool("Bash", fields{"command": "make test", "dangerouslyDisableSandbox": true})).answers("deny", "parks the task")
	agent.before(bash("ls")).answers("deny", "This attempt is over")
	agent.exit("exit")
	w.reaches(key, api.Waiting)
	r.shows("· $ make test")
	r.shows("· Refused: Write ")

	w.decline(1, "Stay in the sandbox.")
	resumed := r.next()
	contains(t, resumed.prompt, "was declined", "Stay in the sandbox.")
	contains(t, resumed.arguments, "--resume "+agent.session+" --model large", "--permission-mode dontAsk")

	w.revoke()
	resumed.awaitEnd()
	r.wait().exits(1)
}

func TestWorkGoesOnElsewhereAndFollowsItsBlocker(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	origin := w.withOrigin()
	other := w.colleague(origin)
	other.put("news.txt", "pushed since the first machine's last fetch")
	other.git("add", "news.txt")
	other.git("commit", "-qm", "news")
	other.git("push", "-q")
	first := w.file(api.NewTask{Title: "Add the cart"})
	second := w.file(api.NewTask{Title: "Add the till", BlockedBy: []string{first}})

	w.put(".env", "SECRET=1")
	r := w.with("NPM_TOKEN=secret").startRunner("--until-empty", "--copy", ".env", "--setup", `cat .env > "$HOME/set-up"; echo "[$NPM_TOKEN]" >> "$HOME/set-up"`)
	agent := r.next()
	contains(t, files.Text(filepath.Join(w.home, "set-up")), "SECRET=1[]")
	contains(t, files.Text(agent.path("news.txt")), "pushed since")
	agent.put("cart.txt", "first try\n")
	agent.report("Added the cart.")
	r.wait().exits(0)
	if changed := origin.git("diff", "--name-only", "main", "belay/shop-1"); changed != "cart.txt\n" {
		t.Errorf("the branch changes %q", changed)
	}

	w.must(w.server.Work.SendBack(t.Context(), w.server.Project, first, "It lacks a total."))
	elsewhere := other.startRunner("--until-empty").next()
	contains(t, elsewhere.prompt, "It lacks a total.")
	elsewhere.put("cart.txt", files.Text(elsewhere.path("cart.txt"))+"with a total\n")
	elsewhere.report("Added a total.")
	w.reaches(first, api.InReview)
	w.must(w.server.Accounts.PauseAgent(t.Context(), w.server.Project, firstAgent+1))
	w.must(w.server.Work.Accept(t.Context(), w.server.Project, first))

	r = w.startRunner("--until-empty", "--no-push")
	dependant := r.next()
	contains(t, files.Text(dependant.path("cart.txt")), "first try\nwith a total\n")
	if files.Exists(agent.root) {
		t.Error("the finished task's worktree is still there")
	}
	dependant.put("till.txt", "till")
	dependant.report("Added the till.")
	w.reaches(second, api.InReview)
	if pushed := origin.git("branch", "--list", "belay/shop-2"); pushed != "" {
		t.Errorf("--no-push pushed %s", pushed)
	}
}

func TestWithoutGitATaskMustBeLimitedToFolders(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.must(os.RemoveAll(w.path(".git")))
	w.connect()
	w.useProfile(guard.Full)
	unlimited := w.file(api.NewTask{Title: "Tidy up"})
	limited := w.file(api.NewTask{Title: "Write the manual", Limits: api.Limits{Folders: []string{"docs"}}})
	agent := w.startRunner().next()
	_, messages := w.reaches(unlimited, api.Blocked)
	contains(t, messages, "must be limited to folders")

	contains(t, agent.prompt, "only in these folders: docs")
	agent.before(tool("Write", fields{"file_path": w.path("docs/a.md")})).answers("allow")
	agent.before(tool("Write", fields{"file_path": w.path("web/app.js")})).answers("deny", "may write only in docs")
	agent.in("web").before(bash("touch app.js")).answers("deny", "may write only in docs")
	agent.report("Wrote it.")
	w.reaches(limited, api.InReview)
}

func TestAReadOnlyTaskIsSwitchedByAPerson(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	key := w.file(api.NewTask{Title: "Why is the cart slow?", Limits: api.Limits{ReadOnly: true}})
	r := w.startRunner()
	agent := r.next()
	edit := tool("Write", fields{"file_path": agent.path("web/app.js")})
	agent.before(bash("grep -rn cart .")).answers("allow")
	agent.before(edit).answers("deny", "the task is read-only")
	agent.startMCP().use("request_writing", fields{"reason": "The fix is one line."}, false, []string{"is parked"})
	agent.exit("exit")
	r.shows("Parked until the question is answered.")

	w.answer(1, "Allow writing", "note.txt")
	woken := r.next()
	if contains(t, woken.prompt, "left the task to wait for a person: Parked until"); strings.Contains(woken.prompt, "ended an attempt") {
		t.Errorf("the wait reads as a failure:\n%s", woken.prompt)
	}
	woken.before(edit).answers("allow")
	if task, _ := w.reaches(key, api.InProgress); task.Branch != "" {
		t.Errorf("a task that changed nothing has the branch %q", task.Branch)
	}
}

func TestReadOnlyHoldsInAPersonsOwnSessionToo(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.must(w.server.Work.SetSwitchFree(t.Context(), w.server.Project, true))
	w.file(api.NewTask{Title: "Why is the cart slow?", Limits: api.Limits{ReadOnly: true}})
	agent := w.startMCP()
	agent.use("next_task", fields{}, false, []string{"This task is read-only"})
	w.before(bash("make")).answers("deny", "the task is read-only")
	agent.use("request_writing", fields{"reason": "The fix is one line."}, false, []string{"is a writing task now"})
	w.before(bash("make")).answers("")
}

func TestTheRunnerRidesOutARestartAndAnUnreachableRemote(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	origin := w.withOrigin()
	r := w.startRunner()
	r.shows("Waiting for a task.")
	w.must(os.Rename(origin.dir, origin.dir+".away"))
	key := w.file(api.NewTask{Title: "Fix the cart"})
	r.shows("The runner could not work on it. git fetch")
	w.must(os.Rename(origin.dir+".away", origin.dir))

	agent := r.next()
	agent.put("cart.txt", "fixed")
	w.must(os.RemoveAll(origin.dir))
	w.server.Restart()
	agent.startMCP().use("report", fields{"summary": "Fixed.", "pull_request": "none yet"}, false, nil)
	agent.exit("exit")
	_, messages := w.reaches(key, api.InReview)
	contains(t, messages, "Fixed.", "none yet", "The branch could not be pushed")
}

func TestRunSaysWhatIsWrongBeforeItTakesATask(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.run("run").exits(1).says("not connected")
	w.connect()
	w.run("run", "--agent", "codex").exits(1).says("Codex is not connected", "init --agent codex")
	for phrase, flags := range map[string][]string{
		"names no file to copy": {"--copy", "../.env"},
		"after two dashes":      {"SHOP-1"},
		"--time-limit must be":  {"--time-limit", "0s"},
		"agents must keep out":  {"--worktrees", w.state().Path("trees")},
	} {
		w.startRunner(flags...).ends(1, phrase)
	}
}

func TestARepositoryWithoutACommitEndsTheRunnerAtOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.must(os.RemoveAll(w.path(".git")))
	w.git("init", "-q")
	w.connect()
	key := w.file(api.NewTask{Title: "Fix the cart"})
	r := w.startRunner()
	r.ends(1, "make a first commit")
	if _, messages := w.reaches(key, api.Queued); messages != "" {
		t.Errorf("the task was taken: %s", messages)
	}
}

func TestUntilEmptyGivesUpOnARemoteThatStaysAway(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.must(os.RemoveAll(w.withOrigin().dir))
	key := w.file(api.NewTask{Title: "Fix the cart"})
	w.startRunner("--until-empty").ends(1, "belay-agent: git fetch")
	w.reaches(key, api.Queued)
}

func TestUnderARunnerAMainCheckoutBelowTmpIsNotTemporary(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.home = repo.Resolve(t.TempDir()) // which leaves the repository outside it
	w.machine = w.with("HOME=" + w.home)
	t.Cleanup(w.disconnect)
	w.connect()
	w.file(api.NewTask{Title: "Fix the cart"})
	w.startRunner().next().before(tool("Write", fields{"file_path": w.path("a.txt")})).answers("deny", "It writes outside")
}

func TestLimitsThatChangeDuringTheSetUpHold(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	key := w.file(api.NewTask{Title: "Fix the cart"})
	r := w.startRunner("--setup", `until [ -e "$HOME/set-up" ]; do sleep 0.02; done`)
	r.shows("Setting up")
	w.makeReadOnly(key)
	w.sees("/claim ", 2)
	w.must(files.Put(filepath.Join(w.home, "set-up"), ""))
	agent := r.next()
	agent.before(tool("Write", fields{"file_path": agent.path("web/app.js")})).answers("deny", "the task is read-only")
}

func TestNoAgentStartsOnABranchThatSwitchesTheHookOff(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.withOrigin()
	w.put(".claude/settings.json", `{"disableAllHooks":true}`)
	w.commit()
	w.git("push", "-q", "origin", "main")
	w.must(os.Remove(w.path(".claude/settings.json")))
	w.file(api.NewTask{Title: "Fix the cart"})
	w.startRunner().shows("The attempt could not start. disableAllHooks in")
}

func TestTheEndOfAnAttemptSparesTheBackgroundProcess(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	c := w.connection()
	earlier := flock.New(c.Path("shipper.lock")) // one that ends in mid-attempt, so that the hook starts the next
	w.must(earlier.Lock())
	w.file(api.NewTask{Title: "Fix the cart"})
	r := w.startRunner("--until-empty")
	agent := r.nextSilent()
	w.must(earlier.Close())
	agent.hook("SessionStart").answers("")
	w.sees("GET /api/v1/agent/stream ", 1)
	agent.report("Fixed.")
	if r.ends(0, "In review"); !shipper.Running(c) {
		t.Error("it was killed as a leftover of the agent's")
	}
}
