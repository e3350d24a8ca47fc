package input_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"belay/internal/input"
)

func TestTypedInputEqualsCleanInput(t *testing.T) {
	var form input.Form
	for _, c := range []struct{ got, want string }{
		{form.Line("title", " Fix\u00a0the \r\n cart\t", 20), "Fix the cart"},
		{form.Text("text", "\r\n \r\n    code\r\nmore\rlast  \r\n", 50), "    code\nmore\nlast"},
		{form.Email("email", " Owner@Example.COM\n"), "owner@example.com"},
		{form.Email("email", "owner @ example.com"), "owner@example.com"},
		{form.Email("email", "\u202aowner@example.com\u202c\u200b"), "owner@example.com"},
		{form.Email("email", "Owner <owner@example.com>"), "owner@example.com"},
		{input.Choice(&form, "status", " In Review ", "", []string{"in_review"}), "in_review"},
		{input.Choice(&form, "status", " ", "queued", []string{"done"}), "queued"},
	} {
		if c.got != c.want || form.Err != nil {
			t.Errorf("got %q and %v, want %q", c.got, form.Err, c.want)
		}
	}
}

func TestTheFirstFaultIsKept(t *testing.T) {
	var form input.Form
	form.Line("pull_request", "éé", 1)
	form.Line("title", "", 1)
	if want := "The pull request has 2 characters; the limit is 1."; form.Err == nil || form.Err.Error() != want {
		t.Errorf("the fault is %v, want %s", form.Err, want)
	}
}

func FuzzCleaningTwiceChangesNothing(f *testing.F) {
	f.Add(" a\r\n\x00b\xff ")
	f.Fuzz(func(t *testing.T, typed string) {
		var form input.Form
		line, text := form.OptionalLine("line", typed, 1<<20), form.OptionalText("text", typed, 1<<20)
		if form.OptionalLine("line", line, 1<<20) != line || form.OptionalText("text", text, 1<<20) != text {
			t.Errorf("%q is cleaned to %q and %q, which are not clean", typed, line, text)
		}
		if !utf8.ValidString(line+text) || strings.ContainsAny(line, "\r\n\x00") || strings.ContainsAny(text, "\r\x00") {
			t.Errorf("%q is cleaned to %q and %q", typed, line, text)
		}
	})
}
