// Package files keeps the client's small state files, which several processes
// read and write at once.
package files

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Modes that keep other users out.
const (
	Private    fs.FileMode = 0o600
	PrivateDir fs.FileMode = 0o700
)

// Name turns any ids into a file name of letters and digits, so that no id,
// whoever chose it, can lead out of a directory.
func Name(ids ...string) string {
	hash := sha256.New()
	for _, id := range ids {
		fmt.Fprintf(hash, "%d:%s", len(id), id)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Replace writes a file durably, so that readers see all of the old content or
// all of the new.
func Replace(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), PrivateDir); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// Put writes a private file without waiting for the disk.
func Put(path, text string) error {
	return InDir(filepath.Dir(path), func() error { return os.WriteFile(path, []byte(text), Private) })
}

// AppendLine adds a line to a private file, in one write and without waiting for
// the disk. The line end comes first, and parts it from one that a crash cut short.
func AppendLine(path, line string) error {
	return InDir(filepath.Dir(path), func() error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, Private)
		if err != nil {
			return err
		}
		_, err = file.WriteString("\n" + line)
		return errors.Join(err, file.Close())
	})
}

// InDir runs write, and runs it again after making dir if that was missing.
func InDir(dir string, write func() error) error {
	if err := write(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, PrivateDir); err != nil {
		return err
	}
	return write()
}

// Text returns a file's content, or "" if it cannot be read.
func Text(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// Exists reports whether there is anything at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Foreign returns the content of a file that others may have put there, or ""
// for anything but a regular file within limit: reading a pipe or a device may never end.
func Foreign(path string, limit int64) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return ""
	}
	return Text(path)
}

// Remove removes a file that may be gone already.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Save replaces a private file with value as JSON, unless it holds that already.
func Save[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil || Text(path) == string(data) {
		return err
	}
	return Replace(path, data, Private)
}

// Load reads a file that Save wrote.
func Load[T any](path string) (T, error) {
	var value T
	data, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return value, nil
}

// Locked reports whether a living process holds the lock at path.
func Locked(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// List returns the paths in dir, sorted. A directory that was never made has none.
func List(dir string) []string {
	entries, _ := os.ReadDir(dir)
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(dir, entry.Name())
	}
	return paths
}

// Older reports whether a file was last written before a time.
func Older(path string, than time.Time) bool {
	info, err := os.Lstat(path)
	return err == nil && info.ModTime().Before(than)
}

// Sweep removes the files of dir that were last written before a time. What it
// cannot remove is left for the next sweep.
func Sweep(dir string, before time.Time) {
	for _, path := range List(dir) {
		if Older(path, before) {
			_ = os.Remove(path)
		}
	}
}
