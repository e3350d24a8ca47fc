// Package sieve sums up many texts in a few bits, which can tell that none of
// them contains a phrase. It is a Bloom filter of every run of one to four
// characters, and of eight, which rules out common words in an order that no text has.
//
// Sieves are stored, so how they are made can change only with a migration that deletes them.
package sieve

import (
	"iter"
	"math/bits"
	"unicode/utf8"
)

const leastBytes, maxBytes = 64, 64 << 10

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

// places yields two bits for each short run of the text, and one for each of the
// long runs, of which there are far more. A sieve of no bytes has no places, and passes everything.
func (s Sieve) places(text string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		if len(s) == 0 {
			return
		}
		mask := uint32(8*len(s) - 1)
		var window, length uint64
		for _, r := range text {
			window, length = window<<8|uint64(folded(r)), length+1
			for n := range min(length, 4) {
				if hash := mixed(window & (1<<(8*n+8) - 1)); !yield(uint32(hash)&mask) || !yield(uint32(hash>>32)&mask) {
					return
				}
			}
			if length >= 8 && !yield(uint32(mixed(window))&mask) {
				return
			}
		}
	}
}

func mixed(run uint64) uint64 {
	high, low := bits.Mul64(run, 0x9E3779B97F4A7C15)
	return high ^ low
}

// folded is the same for all cases of a letter. It counts the letters of other alphabets
// as one character, since Unicode's tables change from one version of Go to the next.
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
	case '\u3000' <= r && r <= '\u9FFF', '\uAC00' <= r && r <= '\uD7FF': // Chinese, Japanese and Korean have no cases
		return utf8.RuneSelf + 1 + byte(r%127)
	}
	return utf8.RuneSelf
}
