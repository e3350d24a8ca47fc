package guard_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"belay/internal/guard"
)

func TestContentIsOnlyWhatDoesNotRun(t *testing.T) {
	f := newFixture(t)
	const patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch\n"
	for command, want := range map[string][]string{
		"cat > a.md <<'EOF'\nhéllo $x\nEOF":                              {"héllo $x\n"},
		"cat <<EOF >> a.md\n$USER\nEOF\ngit add a.md; make":              {"$USER\n"},
		"cat <<A | sudo tee a >/dev/null\n1\nA\ncat >b <<B\n2\nB":        {"1\n", "2\n"},
		"apply_patch <<'EOF'\n" + patch + "EOF":                          {patch},
		"apply_patch <<'EOF'\n" + patch + "EOF\npython3 a.py":            nil,
		"cat > a.md <<EOF\n$(date)\nEOF":                                 nil,
		"cat > a.sh <<EOF\nls\nEOF\nsh a.sh":                             nil,
		"cat > a.sh <<EOF\nls\nEOF\nsh *.sh":                             nil,
		"cat > a.sh <<EOF\nls\nEOF\nhead a.sh | sh":                      nil,
		"cat > a.sh <<EOF\nls\nEOF\nmv a.sh b; ./b":                      nil,
		"cat > a.py <<EOF\nx\nEOF\npython3 -c 'import a'":                nil,
		"cat > a_test.go <<EOF\nx\nEOF\ngo test a_test.go":               nil,
		"cat > Makefile <<EOF\nx:\nEOF\nmake":                            nil,
		"cat <<EOF | tee a.sh | sh\nls\nEOF":                             nil,
		"psql > out.txt <<EOF\nselect 1\nEOF":                            nil,
		"cat > a.md <<EOF\none\ntwo $(\ndate) `id`\nthree\nEOF":          {"one\n", "three\n"},
		"cat > a.md <<EOF\none\n${A:-$(id)}\nEOF":                        {"one\n"},
		"cat > a.sh <<EOF\nls\nEOF\nsh a.sh )":                           nil,
		"cat > a.md <<EOF\none\nEOF\nls )":                               {"one\n"},
		"sh -c 'cat > a <<EOF\nx\nEOF'":                                  {"x\n"},
		"sh -c 'cat > a <<EOF\nx\nEOF\nsh a'":                            nil,
		"sh -c 'cat > a <<EOF\nx\nEOF'; sh a":                            nil,
		"sh -c 'cat > a <<EOF\nx\n$(id)\nEOF'":                           {"x\n"},
		"sh -c 'cat > a <<EOF\nit'\\''s\nEOF'":                           {"it'\\''s\n"},
		"sh -c 'cat > a' <<EOF\nx\nEOF":                                  {"x\n"},
		"sh -c 'tee a | sh' <<EOF\nx\nEOF":                               nil,
		"ls\nsudo bash -lc \"cd $D && cat > a <<'E'\n\\\"x\\\"\nE\nls\"": {"\\\"x\\\"\n"},
		"bash -c \"cat > a <<'E'\n$(id)\nE\"":                            nil,
		"v=$'\\n'; bash -c \"cat > a <<'E'$v\nx\\\ny\nE\nid\"":           nil,
		"ssh build 'cat > a <<E\nx\nE'":                                  {"x\n"},
		"ssh build <<'OUT'\ncat > a <<E\nx\nE\nid\nOUT":                  {"x\n"},
		"docker exec db sh -c 'cat > a <<E\nx\nE\n. ./a'":                nil,
	} {
		var got []string
		for _, span := range f.standard(command).Content {
			got = append(got, command[span.Start:span.End])
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q: want %q, got %q", command, want, got)
		}
	}
}

func TestContentSurvivesWhatFollowsIt(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		file, then string
		stays      bool
	}{
		{".env", "npm test", true},
		{".gitignore", "go test ./...", true},
		{"test.md", "npm test", true},
		{"test.md", "sh test.md", false},
		{"test.md", "sh *.md", false},
		{"test.txt", `python3 -c "exec(open('test.txt').read())"`, false},
		{".env", "source .env", false},
		{".setup", `python3 -c "exec(open('.setup').read())"`, false},
		{"$OUT/a.md", "ls", true},
		{"$OUT/a.sh", "sh $OUT/a.sh", false},
		{"$OUT", "ls", false},
		{"a.go", "gofmt -w a.go", true},
		{"a.ts", "npx prettier --write a.ts", true},
		{"a.js", "prettier --config a.js .", false},
		{"a.sh", "shfmt a.sh | sh", false},
		{"a.tmp", "mv a.tmp b.md", true},
		{"a.tmp", "cp a.tmp b.md; mv b.md c.sh; sh c.sh", false},
		{"a.sh", "cp a.sh $OUT; sh $OUT", false},
		{"a.go", "cat a.go | wc -l", true},
		{"a.go", "grep x a.go | sort | head; make", true},
		{"a.sh", "head a.sh | sh | tail", false},
		{"a.sh", "head a.sh | tail > b; sh b", false},
		{"a.sh", "head a.sh | tee b | tail; sh b", false},
		{"a.sh", "{ head a.sh | tail; } | sh", false},
		{"a.sh", `eval "$(head a.sh | tail)"`, false},
	} {
		command := "cat > " + c.file + " <<'EOF'\nls\nEOF\n" + c.then
		if stays := len(f.standard(command).Content) == 1; stays != c.stays {
			t.Errorf("%q: the content stays on the machine: %t, want %t", command, stays, c.stays)
		}
	}
}

func TestRunContentIsAProjectFileThatMayRun(t *testing.T) {
	f := newFixture(t)
	for command, want := range map[string]string{
		"cat > a.py <<E\nx\nE\npython3 a.py":                     "x\n",
		"cat > a.sh <<E\nx\n$(id)\nE\nsh a.sh":                   "x\n",
		"git apply <<E\n--- a/a.py\n+++ b/a.py\nE\npython3 a.py": "--- a/a.py\n+++ b/a.py\n",
		"cat > a.py <<E\nx\nE":                                   "",
		"cat > /tmp/a.py <<E\nx\nE\npython3 /tmp/a.py":           "",
		"python3 > a.txt <<E\nx\nE":                              "",
	} {
		got := ""
		for _, span := range f.standard(command).RunContent {
			got += command[span.Start:span.End]
		}
		if got != want {
			t.Errorf("%q: want %q, got %q", command, want, got)
		}
	}
}

func TestManySubstitutionsAllStayInView(t *testing.T) {
	command := "cat > a <<E\n" + strings.Repeat("text\n$(id)\n", 100) + "E"
	content := newFixture(t).standard(command).Content
	for _, span := range content {
		if text := command[span.Start:span.End]; text != "text\n" {
			t.Errorf("%q is hidden", text)
		}
	}
	if len(content) != 32 {
		t.Errorf("%d parts are hidden", len(content))
	}
}

func TestAFilesTextIsNeverQuoted(t *testing.T) {
	f, strict := newFixture(t), guard.BuiltIn(guard.Strict)
	f.write("notes.md", "It's opaque,\nand long.\n")
	f.write("key", "opaque-one\n")
	f.write(".env", "FIRST=opaque-two\nSECOND=opaque-three\n")
	for _, command := range []string{
		`gh release create v1 --notes "$(cat notes.md)"`, `k=$(cat key); make A="a $k"`, `git branch -D $(cat key)`, `env $(cat .env) make`,
		"sudo sh -c 'cat > a <<E\nopaque\nE'",
	} {
		if got := f.judge(strict, command); got.Verdict != guard.Ask || strings.Contains(fmt.Sprint(got), "opaque") {
			t.Errorf("%q: %+v", command, got)
		}
	}
	strict.Forbidden = []string{"^make opaque-one"}
	f.expect(strict, []verdictCase{{"make $(cat key)", guard.Deny, guard.ProfileList}})
}

// These scripts only make empty files in a folder of their own, so Bash itself
// can say which of their parts run.
func TestNothingThatRunsIsContent(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace
	ran, hidden := 0, 0
	for range 300 {
		command := "cat > a <<" + pick("E", "'E'", "-E") + "\n"
		for i := range 4 {
			command += fmt.Sprintf(pick(": %s", "%s", "$(%s)", "`%s`", ": $(\n%s\n)", ": \\\n%s", ": '${X:-$(%s)}'", `: \$(%s)`), fmt.Sprint("touch m", i)) + "\n"
		}
		command += "E\n" + pick("ls", "ls", "sh a", ". ./a", "cat a | sh", "cp a b; sh b")
		for depth := range random.IntN(3) {
			end := fmt.Sprint("END", depth)
			command = pick("sh -c "+quote(command), "eval "+quote(command), `bash -c "`+escape(command)+`"`, `bash -c "`+command+`"`,
				"bash <<'"+end+"'\n"+command+"\n"+end, "bash <<"+end+"\n"+command+"\n"+end)
		}
		dir := t.TempDir()
		content := guard.Judge(guard.Call{Kind: guard.Shell, Command: command}, guard.BuiltIn(guard.Full), guard.Machine{Project: dir, Home: home}).Content
		bash := exec.Command("bash", "-c", command)
		bash.Dir = dir
		_ = bash.Run() // some are broken halfway, and what ran until then counts
		for i := range 4 {
			name := fmt.Sprint("m", i)
			at := strings.Index(command, "touch "+name)
			isHidden := slices.ContainsFunc(content, func(span guard.Span) bool { return span.Start <= at && at < span.End })
			_, err := os.Stat(dir + "/" + name)
			switch {
			case err == nil && isHidden:
				t.Errorf("%q: touch %s runs and is hidden", command, name)
			case err == nil:
				ran++
			case isHidden:
				hidden++
			}
		}
	}
	if ran < 100 || hidden < 100 {
		t.Errorf("only %d parts ran and %d were hidden", ran, hidden)
	}
}
