package sieve_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"belay/internal/sieve"
)

func of(texts ...string) sieve.Sieve {
	s := sieve.New()
	for _, text := range texts {
		s.Add(text)
	}
	return s.Shrunk()
}

func FuzzEveryPartOfATextPassesInAnyCase(f *testing.F) {
	f.Add("git push --Force", 4, 16)
	f.Add("echo Straße \u212Aſ ΣΊΣΥΦΟΣ 支払い", 0, 25)
	f.Add("x", 0, 1)
	f.Fuzz(func(t *testing.T, text string, from, to int) {
		runes := []rune(text)
		if from < 0 || from > to || to > len(runes) {
			return
		}
		s, phrase := of(text), string(runes[from:to])
		for range 4 { // no letter has more cases
			if phrase = strings.Map(unicode.SimpleFold, phrase); !s.MayContain(phrase) {
				t.Errorf("%q is said not to contain %q", text, phrase)
			}
		}
	})
}

func TestFewAbsentPhrasesPass(t *testing.T) {
	var texts []string
	for n := range 2000 {
		texts = append(texts, fmt.Sprintf("git show %.6x -- src/file_%d.go", sha256.Sum256(fmt.Append(nil, n)), n))
	}
	s, passed := of(texts...), 0
	for n := range 1000 {
		if s.MayContain(fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, "absent", n)))) {
			passed++
		}
	}
	if passed > 20 {
		t.Errorf("%d of 1,000 absent phrases pass", passed)
	}
	if of("tests/test_orders.py::test_case").MayContain("tests/test_case") {
		t.Error("common words pass in an order that no text has")
	}
	if of("echo 支払い").MayContain("注意") {
		t.Error("Chinese passes for any other")
	}
	if small := of("ls"); len(small) >= len(s) || small.MayContain("zebra") {
		t.Errorf("the sieve of one word has %d bytes, or passes another word", len(small))
	}
}

func TestTheStoredFormIsFixed(t *testing.T) {
	const want = "f00f5d810a60c438"
	if got := fmt.Sprintf("%.8x", sha256.Sum256(of("rm -rf Build/", "écho 支"))); got != want {
		t.Errorf("the sieve's hash is %s, want %s", got, want)
	}
}
