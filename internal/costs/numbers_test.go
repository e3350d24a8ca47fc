package costs

import (
	"testing"

	"belay/internal/api"
)

func TestRatesAsPeopleTypeThem(t *testing.T) {
	const refused = "refused"
	for typed, want := range map[string]string{
		"": "", " 3 ": "3", "3.75": "3.75", "3,75": "3.75", ",5": "0.5", ".5": "0.5", "3.": "3", "0": "0", "0,125": "0.125", "3.125": "3.125",
		"$3": "3", "3,75\u00a0$": "3.75", "usd 3": "3", "US$ 3": "3", "1,250.5": "1250.5", "1.250,5": "1250.5", "1 250,5": "1250.5", "1,250,000": "1250000",
		"1,250": refused, "-3": refused, "1e3": refused, "3 €": refused, "3k": refused, "$": refused, "1,2,3": refused, "3 4": refused, "NaN": refused, "٣": refused,
	} {
		got, err := readRate("input", typed, "USD")
		if api.HasCode(err, api.Invalid) {
			got = refused
		}
		if got != want {
			t.Errorf("%q gives %q (%v), want %q", typed, got, err, want)
		}
	}
}

func TestBudgetsAsPeopleTypeThem(t *testing.T) {
	const refused = -1
	for typed, want := range map[string]int64{
		"": 0, "500": 500, "200,000": 200_000, "200.000": 200_000, "200 000": 200_000, "200K": 200_000, "200 k tokens": 200_000,
		"1.5M": 1_500_000, "1,5 million": 1_500_000, "1.000.000": 1_000_000, "200,000 tokens": 200_000,
		"0": refused, "1.5": refused, "-5": refused, "1,500k": refused, "5 dollars": refused, "tokens": refused, "9999999999999999999999": refused,
	} {
		got, err := readBudget(typed)
		if api.HasCode(err, api.Invalid) {
			got = refused
		}
		if got != want {
			t.Errorf("%q gives %d (%v), want %d", typed, got, err, want)
		}
	}
}

// What was saved is shown in the form, and must mean the same when that is sent again.
func FuzzTypedNumbers(f *testing.F) {
	for _, seed := range []string{"3,75 $", "1.250,5", "0.125", "200k", "1 000"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if rate, err := readRate("input", typed, "USD"); err == nil && len(rate) <= maxTyped {
			if again, err := readRate("input", rate, "USD"); again != rate {
				t.Errorf("%q gives %q, and that %q (%v)", typed, rate, again, err)
			}
		} else if err != nil && !api.HasCode(err, api.Invalid) {
			t.Errorf("%q: %v", typed, err)
		}
		if tokens, err := readBudget(typed); err == nil && tokens != 0 {
			if again, err := readBudget(Grouped(tokens)); again != tokens {
				t.Errorf("%q gives %d, and that %d (%v)", typed, tokens, again, err)
			}
		}
	})
}
