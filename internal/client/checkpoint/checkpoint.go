// Package checkpoint keeps copies of files from before an agent changed them, on
// this machine only, and puts them back.
package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"belay/internal/client/connection"
	"belay/internal/client/files"
)

const (
	// A file past either limit is named, but not copied.
	maxFileBytes = 50 << 20
	maxCallBytes = 200 << 20

	recordFile = "checkpoint.json"
)

// Store holds a folder for each checkpoint, named so that they sort by time.
type Store string

// In returns a home's store.
func In(home connection.Home) Store { return Store(home.Path("checkpoints")) }

// Checkpoint is the files that one call was about to change.
type Checkpoint struct {
	// Repository is the ID of the repository, and Root the checkout.
	Repository, Root string
	Task             string
	// What is the tool, or the masked command.
	What  string
	At    time.Time
	Files []File
	// IsSealed is true once each file's After is known.
	IsSealed bool
}

// File is one file of a checkpoint.
type File struct {
	Path string
	Mode fs.FileMode
	// Before is its state when the call began, and After when that ended.
	Before, After State
	// Copy holds its content from before, or a link's target. It is empty if
	// there was no file, or the file was too large.
	Copy string
}

// State tells contents apart. The zero State is no file.
type State string

// Save copies files before the call with that id changes them.
func (s Store) Save(id string, point Checkpoint, paths []string) error {
	size, err := s.save(id, point, paths)
	s.sweepIfDue(size)
	return err
}

// save returns how many bytes it copied.
func (s Store) save(id string, point Checkpoint, paths []string) (total int64, err error) {
	dir := s.dir(id)
	if err := os.MkdirAll(dir, files.PrivateDir); err != nil {
		return 0, err
	}
	for i, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		file, size, err := keep(path, filepath.Join(dir, strconv.Itoa(i)), min(maxCallBytes-total, maxFileBytes))
		if err != nil {
			return total, err
		}
		total, point.Files = total+size, append(point.Files, file)
	}
	point.At = time.Now()
	return total, s.write(id, point)
}

// keep copies a file if it is no larger than room, and returns how much it took.
func keep(path, copyPath string, room int64) (_ File, size int64, err error) {
	file := File{Path: path}
	info, err := os.Lstat(path)
	if isAbsent(err) {
		return file, 0, nil
	} else if err != nil {
		return file, 0, err
	}
	file.Mode = info.Mode()
	if info.Size() > room || !isCopyable(info) {
		file.Before, err = stateOf(path)
		file.After = file.Before
		return file, 0, err
	}
	copied, err := os.OpenFile(copyPath, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, files.Private)
	if err != nil {
		return file, 0, err
	}
	file.Before, err = read(path, info, copied)
	file.After, file.Copy = file.Before, copyPath
	return file, info.Size(), errors.Join(err, copied.Close())
}

// Seal notes what the call with that id left in its files, if it has a checkpoint.
// Only the first time counts: by a later one, a person may have been at work.
func (s Store) Seal(id string) error {
	point, err := files.Load[Checkpoint](filepath.Join(s.dir(id), recordFile))
	if errors.Is(err, fs.ErrNotExist) || point.IsSealed {
		return nil
	}
	point.IsSealed = true
	for i := 0; i < len(point.Files) && err == nil; i++ {
		point.Files[i].After, err = stateOf(point.Files[i].Path)
	}
	if err != nil {
		return err
	}
	return s.write(id, point)
}

// write does not wait for the disk, which would double the hook's time.
func (s Store) write(id string, point Checkpoint) error {
	record, err := json.Marshal(point)
	if err != nil {
		return err
	}
	return files.Put(filepath.Join(s.dir(id), recordFile), string(record))
}

// Of returns a repository's checkpoints, oldest first.
func (s Store) Of(repository string) (points []Checkpoint) {
	for _, dir := range files.List(string(s)) {
		if point, err := files.Load[Checkpoint](filepath.Join(dir, recordFile)); err == nil && point.Repository == repository {
			points = append(points, point)
		}
	}
	slices.SortStableFunc(points, func(a, b Checkpoint) int { return a.At.Compare(b.At) })
	return points
}

func (s Store) dir(id string) string { return filepath.Join(string(s), filepath.Base(id)) }

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func isCopyable(info fs.FileInfo) bool { return info.Mode().Type()&^fs.ModeSymlink == 0 }

func stateOf(path string) (State, error) {
	info, err := os.Lstat(path)
	switch {
	case isAbsent(err):
		return "", nil
	case err != nil:
		return "", err
	case !isCopyable(info) || info.Size() > maxFileBytes:
		return State(strconv.FormatInt(info.Size(), 10) + " bytes at " + info.ModTime().UTC().String()), nil
	}
	return read(path, info, io.Discard)
}

// read writes a file's content, or a link's target, to out.
func read(path string, info fs.FileInfo, out io.Writer) (State, error) {
	var content io.Reader
	if info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		content = file
	} else {
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		content = strings.NewReader(target)
	}
	hash := sha256.New()
	_, err := io.Copy(io.MultiWriter(out, hash), content)
	return State(info.Mode().Type().String()[:1] + hex.EncodeToString(hash.Sum(nil))), err
}
