package profiles

import (
	"strings"
	"testing"
)

func TestExpiryIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]int64{
		"1": 1, "90": 90, " 90 ": 90, "090": 90, "45m": 45, "15 Minutes": 15, "1,5 h": 90, "1.5h": 90, ",5 h": 30, "2h": 120,
		"2\u00a0HOURS": 120, "0.1 hr": 6, "1h30": 90, "1 h 30 min": 90, "1 day": 1440, "0,5d": 720, "24h": 1440, "1440": 1440,
	} {
		if got, err := parseMinutes(typed); got != want || err != nil {
			t.Errorf("%q is %d minutes, %v; want %d", typed, got, err, want)
		}
	}
}

func TestExpiryThatIsUnclearOrOutOfRangeIsRefused(t *testing.T) {
	for message, inputs := range map[string][]string{
		"minutes or hours":     {"", "soon", "-5", "1:30", "1,000", "1 30", "30 min 1 h", "1e2", "NaN", "90 s", "h"},
		"1 minute to 24 hours": {"0", "0,5", "1441", "25h", "2 days", strings.Repeat("9", 400)},
		"whole number":         {"1,5", "1.01 h"},
	} {
		for _, typed := range inputs {
			if _, err := parseMinutes(typed); err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("%.20q gives %v, want a refusal with %q", typed, err, message)
			}
		}
	}
}

func TestEveryExpiryReadsBackAsItIsShown(t *testing.T) {
	for minutes := int64(1); minutes <= minutesPerDay; minutes++ {
		if got, err := parseMinutes(Span(minutes)); got != minutes || err != nil {
			t.Fatalf("%q reads as %d, %v", Span(minutes), got, err)
		}
	}
}

func FuzzParseMinutes(f *testing.F) {
	f.Add("1,5 h")
	f.Add("1d 0h 0min")
	f.Fuzz(func(t *testing.T, typed string) {
		if minutes, err := parseMinutes(typed); err == nil && (minutes < 1 || minutes > minutesPerDay) {
			t.Errorf("%q is taken as %d minutes", typed, minutes)
		}
	})
}
