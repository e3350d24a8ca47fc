package programs

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/shell"
	"belay/internal/guard/wordlist"
)

// maxLoaded bounds the bytes of files that are read for one call.
const maxLoaded = 32 << 20

// world is the shell.World of one part of a call.
type world struct {
	*analysis
	site    effect.Site
	mounts  []mount
	running []string // the scripts around this part
	// scripted is true inside a script that was already on the disk. There, what
	// cannot be known passes as it would in a compiled program.
	scripted bool
}

func (w world) local() bool { return w.site.Kind == effect.Local }

func (w world) emit(e effect.Effect) {
	e.Site, e.Scripted = w.site, w.scripted
	if outside, ok := w.unmount(e.Path); ok {
		e.Path, e.Site = outside, effect.Site{}
		e.To, _ = w.unmount(e.To)
	}
	if e.Site.Kind == effect.Local && e.Kind != effect.Run && e.Path != "" {
		e.Target = Locate(w.view, e.Path, e.Kind)
		if e.Kind == effect.Move {
			e.To = Locate(w.view, e.To, e.Kind)
		}
	}
	w.Effects = append(w.Effects, e)
}

func (w world) say(kind effect.Kind, text string) { w.emit(effect.Effect{Kind: kind, Text: text}) }

// unknown reports something that the guard cannot see into.
func (w world) unknown(text string) {
	if !w.scripted {
		w.say(effect.Danger, text)
	}
}

func (w world) Problem(err error) {
	w.incomplete = true
	switch {
	case errors.Is(err, shell.ErrForkBomb):
		w.say(effect.Catastrophe, "Starts processes without end (a fork bomb)")
	case errors.Is(err, shell.ErrTooDeep) && !w.scripted:
		w.say(effect.Catastrophe, fmt.Sprintf("Nests commands more than %d levels deep, which is past what the guard reads", shell.MaxDepth))
	case errors.Is(err, shell.ErrTooDeep), errors.Is(err, shell.ErrTooComplex):
		w.say(effect.Danger, "Does more than the guard can follow")
	default:
		w.Err = err
	}
}

func (w world) Getenv(name string) (string, bool) {
	switch name {
	case "HOME":
		return w.view.Home, w.view.Home != ""
	case "TMPDIR", "TMP", "TEMP":
		return w.view.Temp[0], true
	case "USER", "LOGNAME":
		return path.Base(w.view.Home), true
	case "SHELL":
		return "/bin/sh", true
	case "CLAUDE_PROJECT_DIR":
		return w.view.Project, w.view.Project != ""
	}
	value := w.view.Getenv(name)
	if value == "" || !w.local() {
		return "", false
	}
	// Other values may be secrets, and what the guard finds is sent to the server.
	if wordlist.Matches("XDG_*_HOME USERPROFILE APPDATA LOCALAPPDATA GOPATH VIRTUAL_ENV CODEX_HOME CLAUDE_CONFIG_DIR", name) {
		return host.Abs("", value), true
	}
	return shell.Unknown.Of(name), true
}

func (w world) Glob(pattern string) []string {
	if !w.local() {
		return nil
	}
	return w.view.Glob(pattern)
}

func (w world) Lacks(dir string) bool {
	return w.local() && w.view.Disk != nil && !shell.Token.In(dir) && !w.view.IsDir(w.view.Resolve(dir))
}

func (w world) ReadFrom(file string) shell.Stream {
	if address, ok := socketHost(file); ok {
		w.emit(effect.Effect{Kind: effect.Reach, Host: address})
		return shell.Stream{Text: shell.Downloaded.Of("")}
	}
	if file == "/dev/null" {
		return shell.Stream{}
	}
	w.emit(effect.Effect{Kind: effect.Read, Path: file})
	text, written, ok := w.load(file)
	if !ok || len(text) > host.MaxFileSize {
		text = shell.Unknown.From("cat")
	} else if !written {
		w.noteQuotable(text)
	}
	return shell.Stream{Text: withoutSecrets(file, text), Sources: []string{file}}
}

func (w world) WriteTo(out shell.Output) {
	file, data := out.Path, out.Data
	if address, ok := socketHost(file); ok {
		w.send(address, data.Sources)
		if strings.Contains(data.Text, interactiveShell()) {
			w.say(effect.Danger, opensShell)
		}
		return
	}
	if wordlist.Matches("/dev/null /dev/stdout /dev/stderr /dev/tty /dev/zero /dev/pts/* /proc/self/fd/*", file) {
		return
	}
	if !strings.HasPrefix(file, "/dev/fd/") {
		w.emit(effect.Effect{Kind: effect.Write, Path: file, Appends: out.Appends})
	}
	w.fills(file, data.Heredoc)
	if !shell.Known(file) {
		return
	}
	switch {
	case out.Appends:
		data.Text = w.before(file) + data.Text
	case !w.local() || !host.Within(file, w.view.Project):
	case slices.Contains(data.Sources, earlierVersion):
		w.emit(effect.Effect{Kind: effect.Discard, Path: file, States: host.Modified})
	case slices.Contains(data.Sources, file), out.Swept && data.Text == "":
		// The shell empties a file before the program can read it.
		w.emit(effect.Effect{Kind: effect.Discard, Path: file, States: host.AnyState})
	}
	if len(data.Text) > host.MaxFileSize {
		data.Text = shell.Derived("", data.Text)
	}
	w.view.NoteFile(w.key(file), data.Text)
}

// maxAppended bounds the text that is copied to follow an append.
const maxAppended = 16 << 10

// before returns the text that an append adds to, as far as the call wrote it.
func (w world) before(file string) string {
	text, _ := w.view.Written(w.key(file))
	if len(text) > maxAppended {
		return shell.Derived("", text[:maxAppended]) + "\n"
	}
	return text
}

// key is the path under which the view keeps a file of this site.
func (w world) key(file string) string {
	if outside, ok := w.unmount(file); ok || w.local() {
		return outside
	}
	return "/dev/elsewhere" + file
}

// load returns a file's text, and whether the call itself wrote it.
func (w world) load(file string) (text string, written, ok bool) {
	if !shell.Known(file) {
		return "", false, false
	}
	if w.loaded > maxLoaded {
		w.Problem(shell.ErrTooComplex)
		return "", false, false
	}
	text, written, ok = w.view.Content(w.key(file), host.MaxFileSize+1)
	w.loaded += len(text)
	if ok && !written {
		w.digest = sha256.Sum256(append(w.digest[:], text...))
	}
	w.content.uses(file)
	return text, written, ok
}

// socketHost returns the host in a path that Bash opens as a connection.
func socketHost(file string) (string, bool) {
	if !strings.HasPrefix(file, "/dev/tcp/") && !strings.HasPrefix(file, "/dev/udp/") {
		return "", false
	}
	return strings.Split(file, "/")[3], true
}

// Locate returns what a path leads to by now, for an effect of the given kind.
// Wildcards and gaps, and what follows them, stay as they are.
func Locate(view *host.View, file string, kind effect.Kind) string {
	plain, _ := host.SplitGlob(shell.KnownStart(file))
	if plain == file && (kind == effect.Delete || kind == effect.Move) {
		return view.ResolveParent(file)
	} else if plain == file || view.OnDisk(file) {
		return view.Resolve(file)
	}
	dir, _ := path.Split(plain)
	if dir == "" {
		return file
	}
	return strings.TrimSuffix(view.Resolve(dir), "/") + "/" + file[len(dir):]
}
