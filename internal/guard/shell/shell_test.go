package shell_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"belay/internal/guard/shell"
)

// recorder is a World that notes the words of each call of "show".
type recorder struct {
	shown    []string
	problems []error
}

func (r *recorder) Run(c shell.Command) shell.Stream {
	if c.Args[0] == "show" {
		r.shown = append(r.shown, shell.Show(strings.Join(c.Args[1:], "|")))
	}
	return shell.Stream{Text: shell.Unknown.From(c.Args[0])}
}

func (*recorder) ReadFrom(string) shell.Stream      { return shell.Stream{} }
func (*recorder) WriteTo(shell.Output)              {}
func (*recorder) Glob(string) []string              { return nil }
func (*recorder) Lacks(dir string) bool             { return dir == "/missing" }
func (*recorder) Getenv(name string) (string, bool) { return "/home/dev", name == "HOME" }
func (r *recorder) Problem(err error)               { r.problems = append(r.problems, err) }

func read(t *testing.T, script string) []string {
	t.Helper()
	var r recorder
	shell.Read(shell.Script{Text: script, Dir: "/"}, &r)
	if r.problems != nil {
		t.Errorf("%q: %v", script, r.problems)
	}
	return r.shown
}

// These scripts only print, so Bash itself can say what they mean.
func TestExpandsAsBashDoes(t *testing.T) {
	for _, script := range []string{
		`show a\ b "c d" 'e"f' "g\"h\i" $'\x41\101\t' '' ""x`,
		`a='1  2'; e=; show $a "$a" x$a"y" $e "$e"`,
		`show ~ ~/a "~" a~ of=~/b {~,x}`,
		`show {a,b}{c,d} x{,.bak} {a..c} "{a,b}" {a}`,
		`p=/a/b.tar.gz; show ${p%.*} ${p%%.*} ${p#*/} ${p##*/} ${p/a/x} ${p//a/x} ${p:3} ${p:1:1}`,
		`e=; s=v; show ${e:-d} ${s:-d} ${s:+w} "${e:+w}" ${n:=new} $n`,
		`a=(1 "2 3"); a+=(4); show "${a[@]}" ${a[1]} $a`,
		`f() { local v=$1; shift; show "$v" "$@"; }; v=outer; f 1 "2 3" 4; show $v`,
		`v=1; (v=2; show $v); show $v; v=3 true; show $v`,
		`for i in a "b c"; do show "$i"; done; set -- x y; for i; do show $i; done`,
		`case b in a) show 1;; b|c) show 2;; *) show 3;; esac`,
		"while read -r a b; do show \"$b\" $a; done <<EOF\n1 2 3\n4 $HOME\nEOF",
		`printf -v v '%s-%s' a b; show $v`,
	} {
		bash := exec.Command("bash", "-c", `show() { local IFS='|'; printf '%s\n' "$*"; }; `+script)
		bash.Dir, bash.Env = t.TempDir(), []string{"HOME=/home/dev"}
		out, err := bash.Output()
		if err != nil {
			t.Fatalf("%q: %v", script, err)
		}
		if got := strings.Join(read(t, script), "\n") + "\n"; got != string(out) {
			t.Errorf("%q:\nwant %q\n got %q", script, out, got)
		}
	}
}

func TestFollowsWhatMayHappen(t *testing.T) {
	for script, want := range map[string][]string{
		`show $X/a "$(date)"`:                            {"$X/a|$(date)"},
		`if t; then v=a; else v=b; fi; show $v`:          {"a", "b"},
		`if t; then v=a; fi; show $v`:                    {"a", "$v"},
		`v=a; t || v=b; show $v`:                         {"b", "a"},
		`cd /missing; show $PWD`:                         {"/missing", "/"},
		`cd /missing && { t; show $PWD; }`:               {"/missing"},
		`cd /missing || exit; show $PWD`:                 {"/missing"},
		`set -e; cd /missing; show $PWD`:                 {"/missing"},
		`set -e; cd /missing && t; show $PWD`:            {"/missing", "/"},
		`set -e; set +o errexit; cd /missing; show $PWD`: {"/missing", "/"},
		`trap 'show $v' EXIT; v=late`:                    {"late"},
		`pushd /a; pushd b; popd; cd ../c; show $PWD;`:   {"/c"},
	} {
		if got := read(t, script); !slices.Equal(got, want) {
			t.Errorf("%q: want %q, got %q", script, want, got)
		}
	}
}
