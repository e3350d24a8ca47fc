package code_test

import (
	"reflect"
	"testing"

	"belay/internal/guard/code"
)

func scan(language code.Language, text string) []code.Action {
	home := func(string) string { return "/home/dev" }
	return code.Scan(code.Source{Language: language, Text: text, File: "/shop/tools/x", Dir: "/shop", Getenv: home})
}

func TestScanFollowsHowPathsAreBuilt(t *testing.T) {
	for _, c := range []struct {
		language code.Language
		text     string
		verb     code.Verb
		want     string
	}{
		{code.Python, "base = Path.home() / 'a'\nshutil.rmtree(f'{base}/b')", code.DeleteTree, "/home/dev/a/b"},
		{code.Python, "open('%s.txt' % 'a', mode='a')", code.Write, "a.txt"},
		{code.Python, "subprocess.run(['ls', 'a b'], cwd='web')", code.Shell, "cd web && ls 'a b'"},
		{code.JavaScript, "/* fs.rmSync('x') */ fs.unlinkSync(`${__dirname}/a`)", code.Delete, "/shop/tools/a"},
		{code.Ruby, `File.write File.join(Dir.pwd, "a"), ""`, code.Write, "/shop/a"},
		{code.Perl, `my $d = "a"; rmtree("$ENV{HOME}/$d" . "/b");`, code.DeleteTree, "/home/dev/a/b"},
		{code.PHP, `$pdo->exec("DROP TABLE t");`, code.Query, "DROP TABLE t"},
	} {
		if got, want := scan(c.language, c.text), []code.Action{{Verb: c.verb, Args: []string{c.want}}}; !reflect.DeepEqual(got, want) {
			t.Errorf("%q: want %v, got %v", c.text, want, got)
		}
	}
}

func FuzzScan(f *testing.F) {
	for language := range uint8(code.Awk) + 1 {
		f.Add(language, "for (a of [f`${b}`, \"#{c} $ENV{d}\"]) { e.each { |g| open(h + %w[i], qx(j)) } } k, l = eval('m') as n")
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		for _, action := range scan(code.Language(language)%(code.Awk+1), text) {
			if len(action.Args) == 0 {
				t.Errorf("%q: an action with no argument: %v", text, action)
			}
		}
	})
}
