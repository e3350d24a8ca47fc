package guard_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"belay/internal/guard"
)

func TestWithoutADisk(t *testing.T) {
	for command, want := range map[string]guard.Verdict{
		"rm -rf ~": guard.Deny, "cat ../home/dev/.ssh/id_rsa": guard.Deny,
		"rm -rf src": guard.Ask, "rm -rf *": guard.Ask, "git checkout src/app.py": guard.Ask, "rm -rf .claude": guard.Ask,
		"git push origin main":        guard.Ask,
		"rm -rf node_modules build/*": guard.Allow, "rm -rf notes.txt": guard.Allow, "git checkout release-1.2": guard.Allow,
		"git push": guard.Allow, "npm test": guard.Allow, "cd build; rm -rf *": guard.Allow,
	} {
		got := guard.Judge(guard.Call{Kind: guard.Shell, Command: command}, guard.BuiltIn(guard.Standard), guard.Machine{Project: "/project", Home: home})
		if got.Verdict != want {
			t.Errorf("%q: want %s, got %s: %s", command, want, got.Verdict, got.Reason)
		}
	}
}

func TestGitIsAskedOnceAndOnlyWhenNeeded(t *testing.T) {
	f := newFixture(t)
	for command, want := range map[string]int{
		"git status; git push; git checkout main; rm src/new.py; rm -rf node_modules /tmp/x missing": 0,
		"find . -name '*.pyc' -delete":        0,
		"rm -rf drafts /":                     0,
		"rm -rf build docs; git checkout src": 1,
	} {
		f.gitCalls = 0
		if f.standard(command); f.gitCalls != want {
			t.Errorf("%q: want %d calls of git, got %d", command, want, f.gitCalls)
		}
	}
}

func TestLossFollowsTheRepository(t *testing.T) {
	f, standard := newFixture(t), guard.BuiltIn(guard.Standard)
	f.git("add drafts src")
	f.expect(standard, []verdictCase{
		{"git checkout -- .", guard.Allow, guard.GeneralRule},
		{"git checkout HEAD -- .", guard.Ask, guard.Risky},
		{"rm -rf drafts", guard.Ask, guard.Risky},
	})
	f.git("add -f build", "commit -qm more")
	f.write("build/out.o", "changed by hand")
	f.write("data/belay.db", "")
	f.write(".mcp.json", "changed by a person")
	f.expect(standard, []verdictCase{
		{"rm -rf drafts src", guard.Allow, guard.GeneralRule},
		{"rm -rf build", guard.Ask, guard.Risky},
		{"git checkout .", guard.Ask, guard.ProtectedPath},
		{"rm -rf data", guard.Deny, guard.StopPattern},
	})
	f.must(os.RemoveAll(f.root + project + "/.git"))
	f.expect(standard, []verdictCase{{"rm -rf docs", guard.Ask, guard.Risky}, {"rm -rf dist", guard.Allow, guard.GeneralRule}})
}

func TestLinkedWorktreeInATemporaryDirectory(t *testing.T) {
	f := newFixture(t)
	tree := f.root + "/.codex/worktrees/one"
	f.git("worktree add -q -b live "+tree, "update-ref refs/remotes/origin/live HEAD", "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/live")
	f.must(os.WriteFile(tree+"/src/only.py", nil, 0o644))
	root, found := guard.RepositoryRoot(tree + "/src")
	if !found || root != tree {
		t.Fatalf("the root is %q", root)
	}
	for command, want := range map[string]guard.Verdict{
		"git push": guard.Ask, "git push origin main": guard.Allow, "rm -rf src": guard.Ask, "rm -rf docs; touch x": guard.Allow,
		"rm -rf ..": guard.Ask, "rm .git": guard.Ask, "touch .mcp.json": guard.Ask,
	} {
		got := guard.Judge(guard.Call{Kind: guard.Shell, Dir: tree, Command: command}, guard.BuiltIn(guard.Standard), guard.LocalMachine(root))
		if got.Verdict != want {
			t.Errorf("%q: want %s, got %s: %s", command, want, got.Verdict, got.Reason)
		}
	}
}

func TestAskingGitRunsNothingAndWritesNothing(t *testing.T) {
	f := newFixture(t)
	marker, spy := f.root+"/ran", f.root+project+"/spy.sh"
	f.write("spy.sh", "#!/bin/sh\ntouch "+marker+"\n")
	f.write(".gitattributes", "* filter=spy\n")
	f.write("docs/runbook.md", "# RUNBOOK\n") // of the same size, so git has to read it
	f.git("config core.fsmonitor "+spy, "config filter.spy.clean "+spy, "config filter.spy.required true")
	index, err := os.ReadFile(f.root + project + "/.git/index")
	f.must(err)
	if got := f.standard("rm -rf docs scripts"); got.Reason != "Deletes 1 file that exists nowhere else: docs/runbook.md" {
		t.Errorf("got %+v", got)
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("git ran a program that the repository configured")
	}
	if after, _ := os.ReadFile(f.root + project + "/.git/index"); !slices.Equal(index, after) {
		t.Error("git wrote the index")
	}
}

// caseless is a disk that ignores letter case, as those of macOS and Windows do.
type caseless struct{ *fixture }

func (c caseless) Lstat(name string) (fs.FileInfo, error) {
	return c.fixture.Lstat(strings.ToLower(name))
}

func TestLossIgnoresLetterCaseWhereTheDiskDoes(t *testing.T) {
	f := newFixture(t)
	machine, call := f.machine(), guard.Call{Kind: guard.Shell, Command: "rm -rf Drafts"}
	if got := guard.Judge(call, guard.BuiltIn(guard.Standard), machine); got.Verdict != guard.Allow {
		t.Errorf("where there is no Drafts: %+v", got)
	}
	machine.Disk = caseless{f}
	if got := guard.Judge(call, guard.BuiltIn(guard.Standard), machine); len(got.Loses) != 2 {
		t.Errorf("where Drafts is drafts: %+v", got)
	}
}
