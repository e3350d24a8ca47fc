package gate

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/connection"
	"belay/internal/client/files"
	"belay/internal/client/remote"
)

// holdsDir has an empty file for each call that is being held. Codex may end its
// turn in the middle of a hold, and would run the call whenever it was allowed,
// with nobody to see the result. So the end of a turn fills the file, and the
// hold gives up: the decision then waits for the agent to ask again.
const holdsDir = "holds"

const holdsPoll = 100 * time.Millisecond

func turnPrefix(c *connection.Connection, event adapter.Event) string {
	return filepath.Join(c.Path(holdsDir), files.Name(event.Session, event.Turn))
}

// whileTurnLasts returns a context that ends with the turn in which a call was made.
func whileTurnLasts(ctx context.Context, c *connection.Connection, event adapter.Event) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancel(ctx)
	path := turnPrefix(c, event) + newEventID()
	_ = files.Put(path, "") // without it, the hold lasts its usual time
	go func() {
		defer cancel()
		waitWhile(ctx, func() bool { return files.Text(path) == "" })
	}()
	return ctx, func() {
		cancel()
		_ = files.Remove(path) // or a later sweep does
	}
}

// endHolds gives a turn's holds time to tell the server, since a headless program
// is about to kill them.
func endHolds(ctx context.Context, c *connection.Connection, event adapter.Event) {
	holds := slices.DeleteFunc(files.List(c.Path(holdsDir)), func(path string) bool { return !strings.HasPrefix(path, turnPrefix(c, event)) })
	for _, path := range holds {
		_ = files.Put(path, "over")
	}
	ctx, cancel := context.WithTimeout(ctx, lastWords)
	defer cancel()
	waitWhile(ctx, func() bool { return slices.ContainsFunc(holds, files.Exists) })
	for _, path := range holds {
		_ = files.Remove(path) // left by a hook that was killed
	}
}

func waitWhile(ctx context.Context, holds func() bool) {
	for holds() {
		if !remote.Pause(ctx, holdsPoll) {
			return
		}
	}
}
