package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"belay/jobs"
)

func TestAFailingJobIsLoggedAndStopsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs := 0
		loop := jobs.Loop{
			{Name: "broken", Run: func(context.Context) error { return errors.New("no luck") }},
			{Name: "sound", Run: func(context.Context) error { runs++; return nil }},
		}
		ctx, cancel := context.WithTimeout(t.Context(), 3500*time.Millisecond)
		defer cancel()
		var log strings.Builder
		loop.Run(ctx, slog.New(slog.NewTextHandler(&log, nil)))
		if runs != 3 || strings.Count(log.String(), "broken: no luck") != 3 {
			t.Errorf("in three ticks the other job ran %d times, and the log is:\n%s", runs, &log)
		}
	})
}
