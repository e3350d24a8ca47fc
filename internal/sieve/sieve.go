// Package sieve sums up many texts in a few bits, which can tell that none of
// them contains a phrase. It is a Bloom filter of every run of up to four characters.
//
// Sieves are stored, so how they are made can change only with a migration that deletes them.
package sieve

import (
	"iter"
	"math/bits"
	"unicode/utf8"
)

const (
	longestRun           = 4
	leastBytes, maxBytes = 64, 32 << 10
)

// Sieve is a bitmap whose length is a power of two.
type Sieve []byte

// New returns a sieve of no texts.
func New() Sieve { return make(Sieve, maxBytes) }

// Add takes in one more text.
func (s Sieve) Add(text string) {
	for place := range s.places(text) {
		s[place/8] |= 1 << (place % 8)
	}
}

// MayContain is false only if no text contains the phrase, in any letter case.
func (s Sieve) MayContain(phrase string) bool {
	for place := range s.places(phrase) {
		if s[place/8]&(1<<(place%8)) == 0 {
			return false
		}
	}
	return true
}

// Shrunk folds the sieve in half for as long as no more than a third of its bits are then set.
func (s Sieve) Shrunk() Sieve {
	if len(s) <= leastBytes {
		return s
	}
	half, set := make(Sieve, len(s)/2), 0
	for i := range half {
		half[i] = s[i] | s[len(half)+i]
		set += bits.OnesCount8(half[i])
	}
	if 3*set > 8*len(half) {
		return s
	}
	return half.Shrunk()
}

// places yields two bits for each run of the text. A sieve of no bytes has no places, and so passes everything.
func (s Sieve) places(text string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if len(s) == 0 {
			return
		}
		mask := uint32(8*len(s) - 1)
		var window, length uint64
		for _, r := range text {
			window, length = window<<8|uint64(folded(r)), min(length+1, longestRun)
			for n := uint64(1); n <= length; n++ {
				hash := (window & (1<<(8*n) - 1)) * 0x9E3779B97F4A7C15
				if !yield(uint32(hash>>46)&mask) || !yield(uint32(hash>>28)&mask) {
					return
				}
			}
		}
	}
}

// folded is the same for all cases of a letter. It counts all that is not ASCII as
// one character, since Unicode's tables change from one version of Go to the next.
func folded(r rune) byte {
	switch {
	case 'A' <= r && r <= 'Z':
		return byte(r) + 'a' - 'A'
	case r < utf8.RuneSelf:
		return byte(r)
	case r == '\u212A': // the Kelvin sign
		return 'k'
	case r == 'ſ':
		return 's'
	}
	return utf8.RuneSelf
}
