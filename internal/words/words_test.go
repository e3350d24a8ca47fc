package words_test

import (
	"testing"

	"belay/internal/words"
)

func TestClip(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"", ""},
		{"fits", "fits"},
		{"éééé", "éééé"},
		{"too long", "too…"},
		{"🙂🙂", "🙂🙂"},
		{"a🙂🙂", "a🙂…"},
		{"🙂🙂🙂", "🙂…"},
	} {
		if got := words.Clip(c.text, 4); got != c.want {
			t.Errorf("Clip(%q, 4) = %q, want %q", c.text, got, c.want)
		}
	}
}
