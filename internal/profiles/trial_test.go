package profiles

import (
	"reflect"
	"testing"

	"belay/internal/guard"
)

func TestATrialSaysWhatARealDiskCouldChange(t *testing.T) {
	for command, want := range map[string]Unseen{
		"ls -la":                    {},
		"git status":                {},
		"git commit -m done":        {},
		"go test ./...":             {},
		"sudo apt-get install jq":   {},
		"rm -rf / && ./deploy.sh":   {}, // forbidden whatever the script holds
		"./deploy.sh; sh deploy.sh": {Scripts: []string{"deploy.sh"}},
		"python3 tools/clean.py":    {Scripts: []string{"tools/clean.py"}},
		"npm run clean":             {Scripts: []string{"package.json"}},
		"make clean":                {Scripts: []string{"Makefile"}},
		"rm -rf src":                {UnsavedWork: true, Folders: true},
		"git push":                  {Branches: true},
	} {
		if got := try(guard.BuiltIn(guard.Standard), command).Unseen; !reflect.DeepEqual(got, want) {
			t.Errorf("%q depends on %+v, want %+v", command, got, want)
		}
	}
}

func TestATrialReadsABrowsersLineEnds(t *testing.T) {
	draft := draftWith(listNamed("forbidden"), "^make deploy$")
	if got := draft.Try("make deploy\r\nls"); got.Verdict != guard.Deny {
		t.Errorf("got %+v, want it forbidden", got)
	}
}
