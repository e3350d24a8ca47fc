package input

import (
	"unicode"
	"unicode/utf8"
)

// IsInvisible is true for a character that draws nothing, looks like a plain
// space, or changes how its neighbours are drawn.
func IsInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	const blankBraille = '\u2800'
	return !unicode.IsPrint(r) || r == blankBraille ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
