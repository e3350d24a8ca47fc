package views

import (
	"context"
	"fmt"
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

func workingTime(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case d < time.Minute:
		return fmt.Sprintf("%d s", int(d.Seconds()))
	case minutes < 60:
		return fmt.Sprintf("%d min", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%d h", minutes/60)
	default:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	}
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

// chart places bars in percent of the drawing, so that its words keep their size at any width.
type chart struct {
	costs.Report
	// top is the round number at the highest line.
	top int64
}

func chartOf(report costs.Report) chart {
	var highest int64
	for _, bar := range report.Bars {
		highest = max(highest, bar.Live)
	}
	for power := int64(1); ; power *= 10 {
		for _, step := range []int64{2, 3, 4, 6, 8, 10, 12, 16} {
			if top := step * power; top >= highest && top%2 == 0 {
				return chart{report, top}
			}
		}
	}
}

func percent(fraction float64) string { return strconv.FormatFloat(100*fraction, 'f', 2, 64) + "%" }

// across is a distance from the left, given in bars.
func (c chart) across(bars float64) string { return percent(bars / float64(len(c.Bars))) }

// height keeps the smallest bar visible.
func (c chart) height(live int64) float64 { return max(float64(live)/float64(c.top), 0.01) }

func (c chart) barName(bar costs.Bar) string {
	if c.Unit == costs.Day {
		return bar.Since.Format("15:04")
	}
	return bar.Since.Format("Mon 2 Jan")
}

// tick is the label under a bar. Most have none, so that the labels fit a phone.
func (c chart) tick(i int) string {
	switch since := c.Bars[i].Since; {
	case c.Unit == costs.Week:
		return since.Format("Mon")
	case c.Unit == costs.Day && i%4 == 0:
		return since.Format("15:04")
	case c.Unit == costs.Month && i%7 == 0:
		return since.Format("2 Jan")
	}
	return ""
}
