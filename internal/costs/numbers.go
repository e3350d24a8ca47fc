package costs

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"belay/internal/api"
)

const (
	maxTyped  = 30 // bytes
	maxBudget = 1_000_000_000_000
)

var (
	plain = regexp.MustCompile(`^(\d+[.,]?\d*|[.,]\d+)$`)
	// These have their thousands marked, and perhaps the other mark before a fraction.
	commaGroups = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	pointGroups = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
	spaceGroups = regexp.MustCompile(`^[1-9]\d{0,2}([\pZ'’_]\d{3})+([.,]\d*)?$`)
)

// readDecimal reads a number that is not negative, with a decimal point or comma.
// A lone point is a decimal one, as in every price that Belay shows. A lone comma
// before three digits could be either, and is refused. The label starts a message.
func readDecimal(field, label, typed string) (decimal.Decimal, error) {
	text := strings.TrimSpace(typed)
	isLone := strings.Count(text, ",")+strings.Count(text, ".") == 1
	switch {
	case isLone && commaGroups.MatchString(text):
		return decimal.Zero, api.Invalidf(field, "%s could mean %s or %s. Type one of those.",
			label, strings.ReplaceAll(text, ",", "."), digitsOf(text))
	case commaGroups.MatchString(text):
		text = strings.ReplaceAll(text, ",", "")
	case !isLone && pointGroups.MatchString(text):
		text = strings.ReplaceAll(text, ".", "")
	case spaceGroups.MatchString(text):
		text = strings.Map(keep(func(r rune) bool { return unicode.IsDigit(r) || r == '.' || r == ',' }), text)
	}
	if len(text) > maxTyped || !plain.MatchString(text) {
		return decimal.Zero, api.Invalidf(field, "%s must be a number such as 3.75, not %.40q.", label, typed)
	}
	return decimal.NewFromString("0" + strings.TrimSuffix(strings.ReplaceAll(text, ",", "."), "."))
}

func digitsOf(text string) string { return strings.Map(keep(unicode.IsDigit), text) }

func keep(isKept func(rune) bool) func(rune) rune {
	return func(r rune) rune {
		if isKept(r) {
			return r
		}
		return -1
	}
}

var magnitudes = map[string]int32{"": 0, "k": 3, "thousand": 3, "m": 6, "million": 6}

// readBudget reads a count such as 200000, 200,000, 200.000, 200k or 1,5M. Nothing typed is zero.
func readBudget(typed string) (int64, error) {
	const field = "budget"
	text := strings.TrimSpace(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(typed)), "tokens"))
	if strings.TrimSpace(typed) == "" {
		return 0, nil
	}
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	magnitude, isKnown := magnitudes[text[len(number):]]
	if magnitude == 0 && (commaGroups.MatchString(number) && !strings.Contains(number, ".") || pointGroups.MatchString(number) && !strings.Contains(number, ",")) {
		number = digitsOf(number) // tokens are whole, so these marks are between thousands
	}
	amount, err := readDecimal(field, "The budget", number)
	amount = amount.Shift(magnitude)
	if err != nil || !isKnown || !amount.IsInteger() || !amount.IsPositive() || amount.GreaterThan(decimal.NewFromInt(maxBudget)) {
		return 0, api.Invalidf(field, "The budget must be a whole number of tokens such as 200000, 200k or 1.5M, not %.40q. Leave it empty for none.", typed)
	}
	return amount.IntPart(), nil
}

// Grouped writes a count with its thousands marked: 12,345.
func Grouped(n int64) string { return grouped(strconv.FormatInt(n, 10)) }

func grouped(digits string) string {
	if len(digits) <= 3 {
		return digits
	}
	return grouped(digits[:len(digits)-3]) + "," + digits[len(digits)-3:]
}
