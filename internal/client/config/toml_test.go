package config_test

import (
	"strings"
	"testing"

	"belay/internal/client/config"
)

var settings = []config.Setting{
	{Table: "features", Key: "tty", Value: "false"},
	{Table: `state."/a b/c.json:0"`, Key: "hash", Value: `"1"`},
	{Table: "servers.belay", Key: "args", Value: `["mcp"]`},
}

var tomlFile = config.TOMLFile("", "", "servers.belay", func() ([]config.Setting, error) { return settings, nil })

func FuzzTOMLMergesOnceAndComesOutAgain(f *testing.F) {
	for _, theirs := range []string{
		"",
		"# mine\nmodel = 'large'\n",
		"[ features ] # a few\nother = true\n\n[servers.mine]\nargs = [\n  'x',\n]\n",
		"[features]\n  tty = true # wanted\n",
		"features.tty = false\n",
		"[state.'/a b/c.json:0']\nhash = 'stale'\n",
	} {
		if _, err := tomlFile.Add(theirs); err != nil {
			f.Fatal(err)
		}
		f.Add(theirs)
	}
	f.Fuzz(func(t *testing.T, theirs string) {
		merged, err := tomlFile.Add(theirs)
		if err != nil || strings.Contains(theirs, "belay") {
			return
		}
		doc, err := config.ParseTOML(merged)
		for _, s := range settings {
			if !doc.Has(s) {
				t.Errorf("no %s (%v) in %q", s, err, merged)
			}
		}
		if again, _ := tomlFile.Add(merged); again != merged {
			t.Errorf("a second run made %q of %q", again, merged)
		}
		if restored, _ := tomlFile.Remove(merged); strings.TrimSuffix(restored, "\n") != strings.TrimSuffix(theirs, "\n") {
			t.Errorf("got %q back from %q", restored, merged)
		}
	})
}

func TestTOMLKeepsWhatWasAddedSinceButForItsOwnTable(t *testing.T) {
	merged, _ := tomlFile.Add("")
	merged = strings.Replace(merged, "tty =", "theirs = 1\ntty =", 1) + "timeout = 5\n\n[servers.belay.env]\nA = 'b'\n\n[later]\nx = 1\n"
	if got, _ := tomlFile.Remove(merged); got != "[features]\ntheirs = 1\n\n[later]\nx = 1\n" {
		t.Errorf("got %q", got)
	}
}

func TestTOMLThatCannotBeMergedSaysWhatToDo(t *testing.T) {
	for theirs, want := range map[string]string{
		"a = 1\nb =\n":                "line 2",
		"features = { other = true }": "set tty = false",
		"a = '''\n[features]\n'''\n":  "set tty = false",
	} {
		if _, err := tomlFile.Add(theirs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", theirs, err, want)
		}
	}
}

func TestCommentsStayInJSONThatMayHaveThem(t *testing.T) {
	path := []string{"servers", "belay"}
	add, remove := func(doc *config.JSON) { doc.Set(path, "1") }, func(doc *config.JSON) { doc.Delete(path) }
	file := config.CommentedJSONFile("", "", add, remove)
	for _, theirs := range []string{"// top\n{\n  \"url\": \"https://x\" // why\n}\n", `{"servers": {/* a */ "b": 2 /* c */}}`, "// only this\n{}\n"} {
		merged, err := file.Add(theirs)
		if restored, _ := file.Remove(merged); err != nil || restored != theirs || merged == theirs {
			t.Errorf("%q became %q (%v), then %q", theirs, merged, err, restored)
		}
		if _, err := config.JSONFile("", "", add, remove).Add(theirs); err == nil {
			t.Errorf("%q passed for plain JSON", theirs)
		}
	}
}
