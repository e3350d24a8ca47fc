package wordlist

import "testing"

func TestHasMatchesWholeWordsOnly(t *testing.T) {
	const list = "rm rmdir\n\tshred a*"
	for word, want := range map[string]bool{
		"rm": true, "rmdir": true, "shred": true, "a*": true,
		"": false, "r": false, "dir": false, "rm rmdir": false, "ab": false,
	} {
		if Has(list, word) != want {
			t.Errorf("%q: want %t", word, want)
		}
	}
}

func TestMatches(t *testing.T) {
	for word, want := range map[string]bool{
		"plain": true, "mkfs.ext4": true, "x.log": true, "a-b-c": true, "abc": true,
		"": false, "mkfs": false, "x.logs": false, "acb": false,
	} {
		if Matches("mkfs.* plain *.log a*b*c", word) != want {
			t.Errorf("%q: want %t", word, want)
		}
	}
}
