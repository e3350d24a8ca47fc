package markdown

import (
	"strings"
	"testing"
)

func TestTheLatestTextsAreKeptWithinTheirBytes(t *testing.T) {
	c, rendered := newCache(), ""
	show := func(sources string) {
		for _, source := range strings.Split(sources, "") {
			want := strings.Repeat(source, keptBytes/2-entryBytes)
			if c.of(source, func(string) string { rendered += source; return want }) != want {
				t.Errorf("%s is shown as another text", source)
			}
		}
	}
	show("abab" + "c" + "bc" + "a")
	if rendered != "abca" || c.bytes != keptBytes {
		t.Errorf("rendered %q and kept %d bytes; want abca and %d", rendered, c.bytes, keptBytes)
	}
	if c.of("huge", func(string) string { return strings.Repeat("x", keptBytes) }); c.bytes != 0 {
		t.Errorf("a text larger than the cache left %d bytes", c.bytes)
	}
}
