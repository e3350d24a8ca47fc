package views

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"belay/internal/input"
	"belay/internal/words"
)

// when writes a time in the reader's zone, as briefly as is still clear.
func when(ctx context.Context, t time.Time) string {
	return formatByAge(ctx, t, "15:04", "2 Jan 15:04", "2 Jan 2006")
}

// roughlyWhen is when for a narrow column.
func roughlyWhen(ctx context.Context, t time.Time) string {
	return formatByAge(ctx, t, "15:04", "2 Jan", "Jan 2006")
}

// logTime is when, with the seconds that order today's commands.
func logTime(ctx context.Context, t time.Time) string {
	return formatByAge(ctx, t, time.TimeOnly, "2 Jan 15:04", "2 Jan 2006")
}

func fullTime(ctx context.Context, t time.Time) string {
	return t.In(pageOf(ctx).Zone).Format("2 Jan 2006 15:04:05 MST")
}

// formatByAge writes a time in the reader's zone, in one of three layouts.
func formatByAge(ctx context.Context, t time.Time, today, thisYear, otherwise string) string {
	page := pageOf(ctx)
	t, now := t.In(page.Zone), page.Now.In(page.Zone)
	switch {
	case t.Year() != now.Year():
		return t.Format(otherwise)
	case t.YearDay() != now.YearDay():
		return t.Format(thisYear)
	}
	return t.Format(today)
}

func fileSize(bytes int64) string {
	switch {
	case bytes >= 1_000_000:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	case bytes >= 1000:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return words.Count(bytes, "byte")
}

// excerpt is the start of a text's first line, for a one-line row.
func excerpt(text string) string {
	line, _, hasMore := strings.Cut(text, "\n")
	if hasMore {
		line += " …"
	}
	return words.Clip(line, 240)
}

// textRun is a stretch of text, or the name of a character that would not show.
type textRun struct {
	text     string
	isHidden bool
}

func textRuns(text string) []textRun {
	var runs []textRun
	for text != "" {
		at := strings.IndexFunc(text, input.IsInvisible)
		if at < 0 {
			return append(runs, textRun{text: text})
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		runs = append(runs, textRun{text: text[:at]}, textRun{fmt.Sprintf("U+%04X", r), true})
		text = text[at+size:]
	}
	return runs
}

// duration writes a length of time to the minute, or a short one to the second.
func duration(d time.Duration) string {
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
