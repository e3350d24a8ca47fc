package guard_test

import (
	"testing"

	"belay/internal/guard"
)

func TestFullKeepsTheFirstThreeRules(t *testing.T) {
	newFixture(t).expect(guard.BuiltIn(guard.Full), []verdictCase{
		{"sudo rm -rf /", guard.Deny, guard.StopPattern},
		{"echo x > .mcp.json", guard.Ask, guard.ProtectedPath},
		{"rm -rf drafts", guard.Ask, guard.Risky},
		{"git push -f", guard.Ask, guard.Risky},
		{"sudo apt-get install jq", guard.Allow, guard.GeneralRule},
		{"echo x > ~/notes.txt", guard.Allow, guard.GeneralRule},
		{"env; git push origin main; scp README.md host:", guard.Allow, guard.GeneralRule},
	})
}

func TestStrictFreesOnlyReading(t *testing.T) {
	f, strict := newFixture(t), guard.BuiltIn(guard.Strict)
	for _, command := range []string{
		"ls -la", "cd src && cat app.py | head -5", "rg -n TODO 2>/dev/null", "git status; git log -3; git diff", "git branch -a",
		"find . -name '*.py' | xargs wc -l", "sed -n '1,5p;/west/p' README.md", "awk '{print $1}' README.md", "LC_ALL=C sort README.md",
	} {
		f.expect(strict, []verdictCase{{command, guard.Allow, guard.GeneralRule}})
	}
	for _, command := range []string{
		"npm test", "touch x", "ls > x", "echo x >> $F", "sed -i s/a/b/ README.md", "sed 'w x' README.md", "sed 'e make' README.md",
		"find . -name '*.pyc' -delete", "find . -exec make \\;", "rg --pre ./x a", "git diff --output=x", "git branch new", "git commit",
		"git -c core.pager=x log", "sort -o x README.md", "uniq README.md x", "./cat README.md", "PAGER=x git log", "ls $(make)",
		"awk '{print > $1}' README.md", "curl https://example.com", "bash scripts/test.sh", "PATH=.:$PATH; ls",
		"export GIT_EXTERNAL_DIFF=./x; git diff",
	} {
		f.expect(strict, []verdictCase{{command, guard.Ask, guard.GeneralRule}})
	}
	strict.AskEveryTool = true
	f.expect(strict, []verdictCase{{"ls", guard.Ask, guard.GeneralRule}})
}

func TestAllowedCommandsCoverOneCommand(t *testing.T) {
	f, profile := newFixture(t), guard.BuiltIn(guard.Strict)
	profile.Allowed = []string{`^go test\b`, `^(find|rg|git|sed|rm|curl|sudo) `, `^make$|cargo`}
	profile.ProtectedBranches, profile.BlockedDomains = []string{"release/*"}, []string{"example.org"}
	profile.NeedApproval = []string{"^git tag"}
	for _, command := range []string{"go test ./...", "  go  test 2>&1", "go test >/dev/null 2>&1", "make 2>&1", "sudo ls", "git commit -m 'a; b > c'"} {
		f.expect(profile, []verdictCase{{command, guard.Allow, guard.AllowedCommand}})
	}
	for _, command := range []string{
		"go test && make", "go test; make", "go test\nmake", "go test | tee x", "go test $(make)", "go test <(make)", "go test > x", "go test &",
		"GOFLAGS=-x go test", "go test -exec ./x", "find . -name '*.pyc' -delete", "find . -exec make \\;", "rg --pre ./x a",
		"git diff --output=x", "sed -i s/a/b/ README.md", "curl -o x https://example.com", "go testify", "xcargo",
	} {
		f.expect(profile, []verdictCase{{command, guard.Ask, guard.GeneralRule}})
	}
	f.expect(profile, []verdictCase{
		{"rm -rf /", guard.Deny, guard.StopPattern},
		{"rm .mcp.json", guard.Ask, guard.ProtectedPath},
		{"git reset --hard", guard.Ask, guard.Risky},
		{"git push origin release/1", guard.Ask, guard.ProfileList},
		{"git tag v1", guard.Ask, guard.ProfileList},
		{"curl example.org", guard.Deny, guard.ProfileList},
	})
}

func TestProfileLists(t *testing.T) {
	f, profile := newFixture(t), guard.BuiltIn(guard.Standard)
	profile.Forbidden, profile.NeedApproval = []string{"^git push", `^\./deploy`}, []string{`^python3 -m unittest`}
	profile.ProtectedPaths = []string{"docs/**", "*.LOCK", "/db/", "build/keep.txt"}
	f.write("build/keep.txt", "")
	f.expect(profile, []verdictCase{
		{"git push", guard.Deny, guard.ProfileList},
		{"git push --force", guard.Deny, guard.ProfileList},
		{`ls; sudo sh -c '/usr/bin/git -C . "push"'`, guard.Deny, guard.ProfileList},
		{"./deploy now", guard.Deny, guard.ProfileList},
		{"echo git push", guard.Allow, guard.GeneralRule},
		{"npm test", guard.Ask, guard.ProfileList},
		{"cd src && echo x > ../DOCS/new.md", guard.Ask, guard.ProtectedPath},
		{"rm -r docs", guard.Ask, guard.ProtectedPath},
		{"rm -r build", guard.Ask, guard.ProtectedPath},
		{"touch web/yarn.lock", guard.Ask, guard.ProtectedPath},
		{"sed -i s/a/b/ db/*.sql", guard.Ask, guard.ProtectedPath},
		{"cd src && mkdir -p docs db && touch docs/x db/x", guard.Allow, guard.GeneralRule},
		{"cat docs/runbook.md; rm -rf dist", guard.Allow, guard.GeneralRule},
	})
}

func TestBrokenProfileFailsClosed(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		profile guard.Profile
		want    guard.Verdict
	}{
		{guard.Profile{Level: guard.Full, Forbidden: []string{"("}}, guard.Deny},
		{guard.Profile{Level: guard.Full, NeedApproval: []string{"("}}, guard.Ask},
		{guard.Profile{Level: guard.Full, ProtectedPaths: []string{"["}}, guard.Ask},
		{guard.Profile{Level: guard.Strict, Allowed: []string{"^(", "touch"}}, guard.Ask},
		{guard.Profile{}, guard.Ask},
	} {
		if got := f.judge(c.profile, "touch x"); got.Verdict != c.want {
			t.Errorf("%+v: want %s, got %s", c.profile, c.want, got.Verdict)
		}
	}
}

func TestNetworkRules(t *testing.T) {
	f, profile := newFixture(t), guard.BuiltIn(guard.Full)
	profile.AllowedDomains, profile.BlockedDomains = []string{"*.Example.com"}, []string{"bad.example.com"}
	profile.PrivateAddresses = guard.Deny
	for address, want := range map[string]guard.Verdict{
		"https://example.com/a":             guard.Allow,
		"HTTPS://API.EXAMPLE.COM.:8443":     guard.Allow,
		"https://notexample.com":            guard.Ask,
		"https://example.com.example.org":   guard.Ask,
		"https://example.com@example.org/":  guard.Ask,
		"https://example.org/?@example.com": guard.Ask,
		"x.bad.example.com/a":               guard.Deny,
		"http://localhost:3000":             guard.Deny,
		"http://[::ffff:10.0.0.1]/":         guard.Deny,
		"http://0x7f.1/":                    guard.Deny,
		"http://3232235777/":                guard.Deny,
		"http://169.254.1.1/":               guard.Deny,
		"http://db.internal":                guard.Deny,
		"file:///home/dev/.ssh/id_rsa":      guard.Deny,
	} {
		for _, call := range []guard.Call{{Kind: guard.Fetch, URL: address}, {Kind: guard.Shell, Command: "curl -s '" + address + "'"}} {
			if got := guard.Judge(call, profile, f.machine()); got.Verdict != want {
				t.Errorf("%+v: want %s, got %s: %s", call, want, got.Verdict, got.Reason)
			}
		}
	}
	f.expect(profile, []verdictCase{
		{"wget -q $URL", guard.Ask, guard.ProfileList},
		{"git clone git@bad.example.com:a/b /tmp/b", guard.Deny, guard.ProfileList},
		{"ssh dev@example.org ls", guard.Ask, guard.ProfileList},
	})
}
