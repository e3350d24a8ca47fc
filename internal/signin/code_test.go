package signin

import (
	"regexp"
	"testing"
)

func FuzzCleanCode(f *testing.F) {
	for _, seed := range []string{"123456", " 123 456\n", "１２３４５６", "12a456", "1234567", ""} {
		f.Add(seed)
	}
	sixDigits := regexp.MustCompile(`^[0-9]{6}$`)
	f.Fuzz(func(t *testing.T, typed string) {
		code, ok := cleanCode(typed)
		if ok != sixDigits.MatchString(code) || (sixDigits.MatchString(typed) && code != typed) {
			t.Errorf("%q gives %q, %v", typed, code, ok)
		}
	})
}
