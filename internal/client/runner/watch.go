package runner

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"belay/internal/client/adapter"
	"belay/internal/client/conversation"
)

// watcher follows an agent program: its output, and the word that its hook leaves.
type watcher struct {
	*attempt
	shared *conversation.Attempt
	end    context.CancelCauseFunc

	mutex   sync.Mutex // guards the rest
	partial []byte
	latest  adapter.Progress
	noted   int
}

// Write takes the program's standard output.
func (w *watcher) Write(output []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for piece := range bytes.Lines(output) {
		if w.partial = append(w.partial, piece...); bytes.HasSuffix(piece, []byte("\n")) {
			w.follow(w.Program.Progress(gjson.ParseBytes(w.partial)))
			w.partial = nil
		}
	}
	return len(output), nil
}

func (w *watcher) follow(progress adapter.Progress) {
	if _, isStarted := w.shared.Session(); progress.Acted && !isStarted {
		w.end(errUnguarded)
	}
	if progress.Said != "" {
		w.showNotes()
		w.detail("“" + progress.Said + "”")
	}
	if progress.Acted {
		w.latest = adapter.Progress{Said: w.latest.Said} // it got over whatever had failed
	}
	w.latest.Said, w.latest.Failure = cmp.Or(progress.Said, w.latest.Said), cmp.Or(progress.Failure, w.latest.Failure)
	w.latest.Resets = cmp.Or(progress.Resets, w.latest.Resets)
}

func (w *watcher) showNotes() {
	for _, note := range w.shared.Notes(w.noted) {
		w.noted++
		w.detail(note)
	}
}

// until watches while wait lasts, and returns its error. It ends a program whose
// hook never starts, or that goes on after its attempt is over.
func (w *watcher) until(wait func() error) error {
	exited := make(chan error)
	go func() { exited <- wait() }()
	look := time.NewTicker(lookEvery)
	defer look.Stop()
	for began, open := time.Now(), time.Now(); ; {
		select {
		case err := <-exited:
			w.showNotes()
			return err
		case <-look.C:
		}
		w.mutex.Lock()
		w.showNotes()
		w.mutex.Unlock()
		switch _, isStarted := w.shared.Session(); {
		case !isStarted && time.Since(began) > hookDue:
			w.end(errUnguarded)
		case !w.shared.IsOver():
			open = time.Now()
		case time.Since(open) > farewell:
			w.end(conversation.ErrOver)
		}
	}
}

// failure describes a program that has exited without an outcome.
func (w *watcher) failure(exit error, complaints string) *programFailure {
	f := &programFailure{title: w.Program.Traits().Title, exit: exit, words: w.latest.Failure, resets: w.latest.Resets}
	if f.words == "" && exit != nil {
		f.words = complaints
	}
	if f.words == "" {
		f.words, f.isReply = w.latest.Said, true
	}
	return f
}

// tail keeps the last lines of what is written to it.
type tail struct{ end []byte }

const tailBytes = 2000

func (t *tail) Write(output []byte) (int, error) {
	if t.end = append(t.end, output...); len(t.end) > tailBytes {
		// Whole lines only: half a secret could not be recognised and masked.
		_, t.end, _ = bytes.Cut(t.end[len(t.end)-tailBytes:], []byte("\n"))
	}
	return len(output), nil
}

func (t *tail) String() string { return strings.TrimSpace(strings.ToValidUTF8(string(t.end), "")) }
