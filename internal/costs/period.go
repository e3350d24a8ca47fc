package costs

import (
	"strings"
	"time"

	"belay/internal/input"
)

// Unit is the length of a period.
type Unit string

// The units. A week starts on Monday.
const (
	Day   Unit = "day"
	Week  Unit = "week"
	Month Unit = "month"
)

// Units are in the order in which they are offered.
var Units = []Unit{Day, Week, Month}

// Period is a day, week or month of the calendar, in the reader's zone.
type Period struct {
	Span
	Unit Unit
}

// ReadPeriod returns the period around a date, by default this week. Now is in the reader's zone.
func ReadPeriod(unit, date string, now time.Time) (Period, error) {
	var form input.Form
	length := input.Choice(&form, "period", Unit(unit), Week, Units)
	day := now
	if date = strings.TrimSpace(date); date != "" {
		var err error
		if day, err = time.Parse(time.DateOnly, date); err != nil || day.Year()/100 != 20 {
			form.Refuse("date", "The date must be written like %s, and be in this century.", now.Format(time.DateOnly))
		}
	}
	year, month, first := day.Date()
	months, days := 0, 1
	switch length {
	case Week:
		first, days = first-(int(day.Weekday())+6)%7, 7
	case Month:
		first, months, days = 1, 1, 0
	case Day:
	}
	zone := now.Location()
	return Period{Span{dayStart(year, month, first, zone), dayStart(year, month+time.Month(months), first+days, zone)}, length}, form.Err
}

// dayStart is midnight, or where summer time skips that, the first moment after it.
func dayStart(year int, month time.Month, day int, zone *time.Location) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Hour() == 23 {
		return start.Add(time.Hour)
	}
	return start
}

func (p Period) days() []Span {
	var days []Span
	for at := p.Since; at.Before(p.Until); at = days[len(days)-1].Until {
		days = append(days, Span{at, dayStart(at.Year(), at.Month(), at.Day()+1, at.Location())})
	}
	return days
}

// steps are the chart's: the hours of a day, and otherwise days.
func (p Period) steps() []Span {
	if p.Unit != Day {
		return p.days()
	}
	var hours []Span
	for at := p.Since; at.Before(p.Until); at = at.Add(time.Hour) {
		hours = append(hours, Span{at, at.Add(time.Hour)})
	}
	return hours
}
