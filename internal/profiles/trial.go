package profiles

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"belay/internal/access"
	"belay/internal/guard"
	"belay/internal/guard/host"
)

// Trial is the guard's answer to a command that someone tries out, judged at
// the root of a repository whose files it cannot see.
type Trial struct {
	Command string
	// Decision is empty when there is no command, or a Fault.
	guard.Decision
	// Fault says why the draft cannot judge anything yet.
	Fault string
	// Unseen is what the guard would look at on an agent's machine.
	Unseen
}

// Unseen is the facts of a real disk that could change a verdict.
type Unseen struct {
	// Scripts are the files whose content would be judged too.
	Scripts []string
	// UnsavedWork is set when git would be asked what it could not restore.
	UnsavedWork bool
	// Branches is set when the repository's current and default branches count.
	Branches bool
	// Folders is set when it matters which files a folder holds.
	Folders bool
}

// Try judges a command under the project's profile.
func (s *Service) Try(ctx context.Context, in access.Scope, command string) (Trial, error) {
	profile, err := Of(ctx, s.Store.Queries, in.Project)
	if err != nil {
		return Trial{}, err
	}
	return try(profile, command), nil
}

// Try judges a command under the draft, which needs no name for that.
func (d Draft) Try(command string) Trial {
	d.Name = "Draft"
	profile, err := d.clean()
	if err != nil && strings.TrimSpace(command) != "" {
		return Trial{Command: command, Fault: err.Error()}
	}
	return try(profile, command)
}

func try(profile guard.Profile, command string) Trial {
	trial := Trial{Command: command}
	if strings.TrimSpace(command) == "" {
		return trial
	}
	// A browser sends every line end as CRLF.
	call := guard.Call{Kind: guard.Shell, Command: strings.ReplaceAll(command, "\r\n", "\n")}
	if trial.Decision = guard.Judge(call, profile, someMachine); trial.Verdict != guard.Deny {
		probed := someMachine
		probed.Disk = probe{&trial.Unseen}
		guard.Judge(call, profile, probed)
	}
	return trial
}

// probe is a disk that notes what the guard asks of it. Nearly every path
// exists on it, so that the guard goes on to ask, and all is empty.
type probe struct{ asked *Unseen }

// unusualFiles would mark every folder as build output, or be read in place of a Makefile.
var unusualFiles = []string{"CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt", "GNUmakefile", "makefile"}

func (probe) Lstat(name string) (fs.FileInfo, error) {
	base := path.Base(name)
	if host.IsGlob(name) || base == ".git" && path.Dir(name) != someMachine.Project || slices.Contains(unusualFiles, base) {
		return nil, fs.ErrNotExist
	}
	if path.Ext(strings.TrimPrefix(base, ".")) == "" {
		return probedFile(fs.ModeDir), nil
	}
	return probedFile(0), nil
}

func (probe) Readlink(string) (string, error) { return "", fs.ErrInvalid }

func (p probe) ReadDir(string) ([]fs.DirEntry, error) {
	p.asked.Folders = true
	return nil, nil
}

func (p probe) ReadFile(name string, _ int) ([]byte, error) {
	name = strings.TrimPrefix(name, someMachine.Project+"/")
	if host.Within(name, ".git") {
		p.asked.Branches = true
	} else if !slices.Contains(p.asked.Scripts, name) {
		p.asked.Scripts = append(p.asked.Scripts, name)
	}
	return nil, nil
}

func (p probe) Unsaved(string, []string) ([]host.Unsaved, error) {
	p.asked.UnsavedWork = true
	return nil, nil
}

// probedFile is an empty file that has only a mode.
type probedFile fs.FileMode

func (f probedFile) Mode() fs.FileMode { return fs.FileMode(f) }
func (f probedFile) IsDir() bool       { return f.Mode().IsDir() }
func (probedFile) Name() string        { return "" }
func (probedFile) Size() int64         { return 0 }
func (probedFile) ModTime() time.Time  { return time.Time{} }
func (probedFile) Sys() any            { return nil }
