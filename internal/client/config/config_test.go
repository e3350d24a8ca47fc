package config_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"belay/internal/client/config"
	"belay/internal/client/files"
	"belay/internal/client/repo"
)

func entries(root string) config.File {
	return config.JSONFile(root, "dir/settings.json",
		func(doc *config.JSON) {
			doc.Set([]string{"servers", "belay"}, `{"args":["mcp"]}`)
			doc.Append([]string{"allow"}, `"belay"`)
		},
		func(doc *config.JSON) {
			doc.Delete([]string{"servers", "belay"})
			doc.Without([]string{"allow"}, `"belay"`)
		})
}

func apply(t *testing.T, file config.File, edit config.Edit) string {
	t.Helper()
	change, err := file.Plan(edit)
	if err == nil {
		err = change.Apply()
	}
	if err != nil {
		t.Fatal(err)
	}
	return files.Text(file.Path())
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := files.Put(path, text); err != nil {
		t.Fatal(err)
	}
}

func TestFilesComeBackByteForByte(t *testing.T) {
	root := repo.Resolve(t.TempDir())
	for file, originals := range map[*config.File][]string{
		new(entries(root)): {
			`{"a":1}`,
			"{\n\t\"servers\": {\n\t\t\"db\": {\"args\": [\"a\", \"b\"]}\n\t},\n\t\"n\": 1e400\n}\n",
			"\uFEFF{\r\n    \"allow\": [\"x\"]\r\n}\r\n",
			`{"servers": 1, "servers": {"a.b": "<&>"}}`,
		},
		new(config.Instructions(root, "NOTES.md")): {"# Shop\n", "no line end", "a\r\nb\r\n", "mixed\r\nends\n", "blank\n\n"},
	} {
		for _, original := range originals {
			put(t, file.Path(), original)
			added := apply(t, *file, file.Add)
			if !strings.Contains(added, "belay") || strings.HasSuffix(original, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
				t.Errorf("%q became %q", original, added)
			}
			if again := apply(t, *file, file.Add); again != added {
				t.Errorf("a second run turned %q into %q", added, again)
			}
			if restored := apply(t, *file, file.Remove); restored != original {
				t.Errorf("%q came back as %q", original, restored)
			}
			if info, _ := os.Stat(file.Path()); info.Mode().Perm() != files.Private {
				t.Errorf("the mode became %v", info.Mode())
			}
		}
	}
}

func TestANewFileIsTidyAndGoesAway(t *testing.T) {
	root := repo.Resolve(t.TempDir())
	file := entries(root)
	const want = "{\n  \"servers\": {\n    \"belay\": {\n      \"args\": [\n        \"mcp\"\n      ]\n    }\n  },\n  \"allow\": [\n    \"belay\"\n  ]\n}\n"
	if got := apply(t, file, file.Add); got != want {
		t.Errorf("got %s", got)
	}
	apply(t, file, file.Remove)
	if left := files.List(root); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestASectionIsUpdatedWhereItStands(t *testing.T) {
	section := config.Section("", "", "<a>", "</a>", "new\n")
	if got, _ := section.Add("top\n\n<a>\nold\n</a>\n\nbottom\n"); got != "top\n\n<a>\nnew\n</a>\n\nbottom\n" {
		t.Errorf("got %q", got)
	}
	if got, _ := section.Remove("top\n\n<a>\nold\n</a>\n\nbottom\n"); got != "top\n\nbottom\n" {
		t.Errorf("got %q", got)
	}
	if _, err := section.Remove("<a>\nold\nsomeone's own text\n"); err == nil {
		t.Error("an unclosed section would swallow the rest of the file")
	}
}

func TestFilesThatCannotBeMergedAreNamed(t *testing.T) {
	file := entries(repo.Resolve(t.TempDir()))
	for text, want := range map[string]string{
		"{\n  \"a\": 1,\n}": "line 3 is not valid JSON",
		"{":                 "line 1 is not valid JSON",
		"[]":                "not a JSON object",
		"null":              "not a JSON object",
		`{"servers": []}`:   "servers is not an object",
		`{"allow": "all"}`:  "allow is not a list",
	} {
		put(t, file.Path(), text)
		if _, err := file.Plan(file.Add); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), file.Path()) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestLinksAreFollowedOnlyInsideTheRoot(t *testing.T) {
	root, outside := repo.Resolve(t.TempDir()), t.TempDir()
	put(t, filepath.Join(root, "AGENTS.md"), "# Shop\n")
	for link, target := range map[string]string{"CLAUDE.md": "AGENTS.md", "dir": outside, "BROKEN.md": filepath.Join(outside, "new")} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	linked := config.Instructions(root, "CLAUDE.md")
	if apply(t, linked, linked.Add); !strings.Contains(files.Text(filepath.Join(root, "AGENTS.md")), "next_task") {
		t.Error("the link was replaced instead of followed")
	}
	for _, file := range []config.File{entries(root), config.Instructions(root, "BROKEN.md")} {
		if _, err := file.Plan(file.Add); err == nil {
			t.Errorf("%s would be written outside", file.Name)
		}
	}
}

func TestAnyDocumentSurvives(t *testing.T) {
	file := entries("")
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[a-z{}\[\],:" \\é]{0,6}`), 1, 3)
		document := map[string]any{"other": words.Draw(t, "other")}
		if rapid.Bool().Draw(t, "has both") {
			document["allow"] = words.Draw(t, "allow")[:1]
			document["servers"] = map[string][]string{"db": words.Draw(t, "db")}
		}
		original, _ := json.MarshalIndent(document, "", rapid.SampledFrom([]string{"", "  ", "\t"}).Draw(t, "indent"))
		added, err := file.Add(string(original))
		if err != nil || !json.Valid([]byte(added)) || gjson.Get(added, "servers.belay.args.0").Str != "mcp" {
			t.Fatalf("got %v and %s", err, added)
		}
		if restored, _ := file.Remove(added); restored != string(original) {
			t.Fatalf("got %s", restored)
		}
	})
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"servers":{"belay":1},"allow":["belay",2]}`)
	f.Add("{\"a\":[{\n1}, \"x\"]}")
	f.Add("{\"a\":{\n},\"b\":1}")
	file := entries("")
	f.Fuzz(func(t *testing.T, text string) {
		added, err := file.Add(text)
		if err != nil {
			if strings.Contains(err.Error(), "mend it") {
				return
			}
			t.Fatal(err)
		}
		if removed, err := file.Remove(added); err != nil || removed != "" && !json.Valid([]byte(removed)) {
			t.Errorf("%q became %q, then %q: %v", text, added, removed, err)
		}
	})
}
