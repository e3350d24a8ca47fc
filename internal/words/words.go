// Package words is the wording that pages and messages share.
package words

import "strconv"

// Count writes "1 file" or "2 files".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun + "s"
}
