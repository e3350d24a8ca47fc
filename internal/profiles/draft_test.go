package profiles

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"belay/internal/api"
	"belay/internal/guard"
)

func listNamed(field string) List {
	return Lists[slices.IndexFunc(Lists, func(l List) bool { return l.Field == field })]
}

func draftWith(list List, text string) Draft {
	return Draft{Name: "Careful", Level: guard.Standard, Lists: []TypedList{{list, text}}}
}

func TestListsAreReadAsPeopleTypeThem(t *testing.T) {
	for _, test := range []struct {
		field, typed string
		want         []string
	}{
		{"forbidden", "\r\n  ^make deploy \r\n\r\n\t^a{1,2} b\r^make deploy\n", []string{"^make deploy", "^a{1,2} b"}},
		{"forbidden", "\uFEFF^make\u00a0de\u200bploy", []string{"^make deploy"}},
		{"allowed", "^ls \r\n^cat\\s \n^make$ ", []string{`^ls\b`, `^cat\s`, "^make$"}},
		{"allowed", "  ^npm test$", []string{"^npm test$"}},
		{"need_approval", " \r\n\t\r\n", nil},
		{"protected_paths", "deploy\\prod\\*\napp/\\[id\\]/**\n*.{yml,yaml}\nMy Files", []string{"deploy/prod/*", `app/\[id\]/**`, "*.{yml,yaml}", "My Files"}},
		{"protected_branches", "refs/heads/main\nmain\nrelease/*", []string{"main", "release/*"}},
		{"blocked_domains", "https://Example.com/a,b?c=d#e\n*.example.com\n.example.com.\nEXAMPLE.COM:8443/x\nhttp://me:pw@example.com\nhttps://*.example.com/", []string{"example.com"}},
		{"allowed_domains", "http://10.0.0.7:3000\nlocalhost:8080", []string{"10.0.0.7", "localhost"}},
		{"allowed_mcp_tools", "mcp__github__get_issue\ndocs/*", []string{"github/get_issue", "docs/*"}},
	} {
		list := listNamed(test.field)
		profile, err := draftWith(list, test.typed).clean()
		if got := list.Of(profile); err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s %q gives %q, %v; want %q", test.field, test.typed, got, err, test.want)
		}
	}
}

func TestAListThatCannotWorkIsRefusedByName(t *testing.T) {
	var many []string
	for i := range guard.MaxListEntries + 1 {
		many = append(many, fmt.Sprint("branch-", i))
	}
	for _, test := range []struct{ field, typed, message string }{
		{"allowed", "npm test", "Write “^npm test”"},
		{"forbidden", "make (", "is not a regular expression"},
		{"protected_paths", `..\secrets`, "outside the repository"},
		{"protected_paths", "deploy, infra", "several entries"},
		{"protected_branches", "main develop", "several entries"},
		{"protected_branches", strings.Join(many, "\n"), "up to 200 entries"},
		{"blocked_domains", "a.example,b.example", "several entries"},
		{"blocked_domains", "https://a.example/ https://b.example/", "several entries"},
		{"blocked_domains", "https://a.example/,https://b.example/", "several entries"},
		{"blocked_domains", "10.0.0.0/8", "is not a domain"},
		{"allowed_domains", "*", "is not a domain"},
		{"allowed_domains", "https://", "is not a domain"},
		{"allowed_mcp_tools", "mcp__github", "write “github/*”"},
	} {
		list := listNamed(test.field)
		_, err := draftWith(list, test.typed).clean()
		fault, ok := errors.AsType[*api.Error](err)
		if !ok || fault.Field != test.field || !strings.HasPrefix(fault.Message, list.Label) || !strings.Contains(fault.Message, test.message) {
			t.Errorf("%s %.40q gives %v, want a refusal with %q", test.field, test.typed, err, test.message)
		}
	}
}

// A field that the editor does not know would be dropped at the next save.
func TestTheEditorCoversEveryFieldOfAProfile(t *testing.T) {
	if fields, edited := reflect.TypeFor[guard.Profile]().NumField(), len(Lists)+len(Settings(guard.Profile{})); fields != edited {
		t.Errorf("a profile has %d fields, the editor %d", fields, edited)
	}
}

// FuzzDraft checks that opening a saved profile and saving it again changes nothing.
func FuzzDraft(f *testing.F) {
	for i := range Lists {
		f.Add(uint8(i), " ^a/b \r\n\r\n^c/*")
		f.Add(uint8(i), "https://*.Example.com/x")
	}
	f.Fuzz(func(t *testing.T, which uint8, typed string) {
		saved, err := draftWith(Lists[int(which)%len(Lists)], typed).clean()
		if err != nil {
			return
		}
		if again, err := DraftOf(saved).clean(); err != nil || !reflect.DeepEqual(saved, again) {
			t.Errorf("%q is saved as %+v, then as %+v, %v", typed, saved, again, err)
		}
	})
}
