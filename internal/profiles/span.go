package profiles

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"belay/internal/api"
)

const (
	minutesPerHour = 60
	minutesPerDay  = 24 * minutesPerHour
)

// spanPattern captures days, hours and minutes. A number with no unit is minutes.
var spanPattern = func() *regexp.Regexp {
	// Three digits after the mark could be thousands.
	const number = `(\d+(?:[.,]\d{1,2})?|[.,]\d{1,2}) ?`
	return regexp.MustCompile(`^(?:` + number + `(?:d|days?) ?)?(?:` + number + `(?:h|hrs?|hours?) ?)?(?:` + number + `(?:m|mins?|minutes?)?)?$`)
}()

// parseMinutes reads a time of a minute to a day, such as "90", "1,5 h" or "1h30".
func parseMinutes(typed string) (int64, error) {
	parts := spanPattern.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(typed), " ")))
	if parts == nil || parts[0] == "" {
		return 0, api.Invalidf("expiry", "Write the time in minutes or hours, as in “15 min”, “1.5 h” or “1 h 30 min”.")
	}
	var minutes float64
	for i, unit := range []float64{minutesPerDay, minutesPerHour, 1} {
		// A part that is absent counts as zero, and one too large as infinite.
		amount, _ := strconv.ParseFloat(strings.Replace(parts[i+1], ",", ".", 1), 64)
		minutes += amount * unit
	}
	switch {
	case minutes < 1 || minutes > minutesPerDay:
		return 0, api.Invalidf("expiry", "A request can wait from 1 minute to 24 hours.")
	case math.Abs(minutes-math.Round(minutes)) > 1e-6:
		return 0, api.Invalidf("expiry", "“%s” is not a whole number of minutes.", parts[0])
	}
	return int64(math.Round(minutes)), nil
}

// Span writes minutes in a way that SetExpiry reads back.
func Span(minutes int64) string {
	hours, rest := minutes/minutesPerHour, minutes%minutesPerHour
	switch {
	case hours == 0:
		return fmt.Sprintf("%d min", rest)
	case rest == 0:
		return fmt.Sprintf("%d h", hours)
	}
	return fmt.Sprintf("%d h %d min", hours, rest)
}
