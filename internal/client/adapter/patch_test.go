package adapter

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"belay/internal/client/call"
)

const patch = `*** Begin Patch
*** Add File: new.txt
+*** Delete File: only content
*** Update File: old name.txt
*** Move to: /srv/moved.txt
@@ func main
 kept
-one
+two
@@
-three
*** End of File
*** Delete File: gone.txt
*** End Patch`

func TestAPatchNamesAllItsPaths(t *testing.T) {
	want := []string{"new.txt", "old name.txt", "/srv/moved.txt", "gone.txt"}
	for _, text := range []string{patch, strings.ReplaceAll(patch, "\n", "\r\n"), strings.ReplaceAll(patch, "\n***", " \n\t***")} {
		if got, _ := readPatch(text); !slices.Equal(got, want) {
			t.Errorf("got %q from %q", got, text)
		}
	}
}

func TestAPatchBecomesEdits(t *testing.T) {
	want := []call.Edit{
		{Path: "new.txt", New: "*** Delete File: only content\n", Whole: true},
		{Path: "old name.txt", Old: "kept\none\n", New: "kept\ntwo\n"},
		{Path: "old name.txt", Old: "three\n"},
		{Path: "gone.txt", Whole: true},
	}
	if _, got := readPatch(patch); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzReadPatch(f *testing.F) {
	f.Add(patch)
	f.Fuzz(func(t *testing.T, text string) {
		paths, edits := readPatch(text)
		for _, edit := range edits {
			if !slices.Contains(paths, edit.Path) {
				t.Errorf("%q is edited, but not among %q", edit.Path, paths)
			}
		}
	})
}
