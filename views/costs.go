package views

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"belay/internal/costs"
)

// roughly writes a count with three digits or so: 950, 12.3k, 1.25M.
func roughly(n int64) string {
	value, suffixes := float64(n), []string{"", "k", "M", "B"}
	for value >= 999.5 && len(suffixes) > 1 {
		value, suffixes = value/1000, suffixes[1:]
	}
	return strconv.FormatFloat(value, 'g', 3, 64) + suffixes[0]
}

// leftOut says in sentences what an amount does not cover.
func leftOut(money costs.Money) string {
	var gaps []string
	if len(money.Unpriced) > 0 {
		gaps = append(gaps, "No price for "+strings.Join(money.Unpriced, ", ")+".")
	}
	if len(money.Unbilled) > 0 {
		gaps = append(gaps, "Billing is unknown for "+strings.Join(money.Unbilled, ", ")+".")
	}
	return strings.Join(gaps, " ")
}

func hasMoney(money costs.Money) bool { return money.IsComputed || len(money.Subscribed) > 0 }

func periodName(p costs.Period) string {
	last := p.Until.Add(-time.Second)
	switch {
	case p.Unit == costs.Day:
		return p.Since.Format("Mon 2 Jan 2006")
	case p.Unit == costs.Month:
		return p.Since.Format("January 2006")
	case p.Since.Month() == last.Month():
		return p.Since.Format("2") + "–" + last.Format("2 Jan 2006")
	}
	return p.Since.Format("2 Jan") + " – " + last.Format("2 Jan 2006")
}

// periodQuery asks for the period around a time. The present one has no date, so that a bookmark follows it.
func periodQuery(ctx context.Context, unit costs.Unit, around time.Time) string {
	query, page := url.Values{"period": {string(unit)}}, pageOf(ctx)
	if date := around.In(page.Zone).Format(time.DateOnly); date != page.Now.In(page.Zone).Format(time.DateOnly) {
		query.Set("date", date)
	}
	return "?" + query.Encode()
}

// momentIn is now in the present period, and the start of any other.
func momentIn(ctx context.Context, p costs.Period) time.Time {
	if now := pageOf(ctx).Now; !now.Before(p.Since) && now.Before(p.Until) {
		return now
	}
	return p.Since
}

func percent(fraction float64) string { return strconv.FormatFloat(100*fraction, 'f', 2, 64) + "%" }
