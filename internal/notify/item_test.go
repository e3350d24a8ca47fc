package notify_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"belay/internal/notify"
	"belay/internal/words"
)

func TestExcerpt(t *testing.T) {
	for _, c := range []struct {
		text  string
		limit int
		want  string
	}{
		{"fits", 4, "fits"},
		{"too long", 4, "too…"},
		{"a\u202Eb\u00A0c\x1b\nd", 20, "ab c\nd"},
		{"👩\u200D💻", 20, "👩\u200D💻"},
	} {
		if got := notify.Excerpt(c.text, c.limit); got != c.want {
			t.Errorf("Excerpt(%q, %d) = %q, want %q", c.text, c.limit, got, c.want)
		}
	}
}

func FuzzExcerpt(f *testing.F) {
	f.Add("a🙂\u202E\xff TOKEN=abcd1234efgh5678", uint8(5))
	f.Fuzz(func(t *testing.T, text string, room uint8) {
		limit := int(room) + 1
		got := notify.Excerpt(text, limit)
		if words.Length(got) > limit || !utf8.ValidString(got) || strings.ContainsAny(got, "\r\x00\u202E") {
			t.Errorf("Excerpt(%q, %d) = %q", text, limit, got)
		}
	})
}
