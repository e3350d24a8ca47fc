package main

import (
	"os"
	"strings"
	"testing"

	"belay/internal/api"
	"belay/internal/client/files"
)

// edits writes a file as a file tool does, between its two hooks.
func (m machine) edits(name, text string) {
	m.t.Helper()
	call := tool("Write", fields{"file_path": m.path(name), "content": text})
	m.before(call).answers("")
	m.put(name, text)
	m.hook("PostToolUse", call).answers("")
}

func (m machine) has(name, want string) {
	m.t.Helper()
	if got := files.Text(m.path(name)); got != want {
		m.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func TestRewindPreviewsAndLeavesWhatAPersonChanged(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.run("rewind").exits(0).says("no checkpoint")
	w.file(api.NewTask{Title: "Fix the cart"})
	w.startMCP().use("next_task", fields{}, false, nil)
	w.put("notes.txt", "the person's")
	w.edits("web/app.js", "first")
	w.edits("notes.txt", "the agent's")
	w.edits("web/app.js", "second")
	w.edits("new.txt", "new")
	w.put("notes.txt", "the person's again")

	w.in("web").run("rewind").exits(0).says("SHOP-1  4 ")
	w.run("rewind", " shop-1").exits(0).says("restore  web/app.js", "delete   new.txt", "leave    notes.txt (changed since", "Nothing has changed")
	w.has("web/app.js", "second")

	w.run("rewind", "SHOP-1", "--to", "3", "--apply").exits(0).says("Restored  web/app.js", "Deleted   new.txt")
	w.has("web/app.js", "first")
	w.run("rewind", "SHOP-1", "--apply").exits(0).says("Restored  web/app.js", "Left      notes.txt")
	w.has("web/app.js", "one\ntwo\n")
	w.has("notes.txt", "the person's again")
	w.run("rewind", "SHOP-1").exits(0).says("leave  notes.txt", "would change no file")

	w.run("rewind", "SHOP-1", "--to", "5", "--apply").exits(0) // the rewinds themselves
	w.has("web/app.js", "second")
	w.has("new.txt", "new")

	w.run("rewind", "SHOP-1", "--to", "8").exits(1).says("from 1 to 7")
	w.run("rewind", "SHOP-2").exits(1).says("no checkpoint")
	if strings.Contains(w.relay.traffic(), "the person's") {
		t.Error("a checkpoint left the machine")
	}
}

func TestWorkThatAnApprovedCommandDestroysIsSavedFirst(t *testing.T) {
	t.Parallel()
	w := connectedWorld(t)
	w.put("web/app.js", "unsaved")
	call := bash("git reset --hard && git clean -fd web")
	hook := w.before(call)
	id := w.waiting(1)
	w.put("web/late.js", "written during the wait")
	w.allow(id)
	hook.answers("allow")
	w.put("web/app.js", "one\ntwo\n")
	w.must(os.Remove(w.path("web/late.js")))
	w.hook("PostToolUse", call).answers("")

	w.run("rewind", "none", "--apply").exits(0)
	w.has("web/app.js", "unsaved")
	w.has("web/late.js", "written during the wait")
}
