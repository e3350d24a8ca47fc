package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"belay/internal/client/files"
)

// Action is what a rewind does about one file.
type Action int

// The actions.
const (
	Restore Action = iota
	Delete         // the agent made it
	// Leave is for a file that was changed by other means than the checkpoints'
	// calls, between them or since: by a person, or by a shell command.
	Leave
	NoCopy // it was too large, or no plain file
)

// Step is an action on a file, which is given as its first checkpoint has it.
type Step struct {
	File
	Action Action
	root   string
	// found is the file's state when the step was planned.
	found State
}

// Plan returns what it takes to undo checkpoints, which are given oldest first.
// Files that are as they were have no step.
func Plan(points []Checkpoint) (steps []Step, err error) {
	histories, roots := map[string][]File{}, map[string]string{}
	for _, point := range points {
		for _, file := range point.Files {
			histories[file.Path], roots[file.Path] = append(histories[file.Path], file), point.Root
		}
	}
	for _, path := range slices.Sorted(maps.Keys(histories)) {
		step := Step{File: histories[path][0], root: roots[path]}
		if step.found, err = stateOf(path); err != nil {
			return nil, err
		}
		switch {
		case step.found == step.Before:
			continue
		case undone(step.found, histories[path]) != step.Before || !files.Exists(step.root):
			step.Action = Leave
		case step.Before == "":
			step.Action = Delete
		case step.Copy == "":
			step.Action = NoCopy
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// undone follows a file back through the calls that explain its state.
func undone(state State, history []File) State {
	for _, change := range slices.Backward(history) {
		if state == change.After {
			state = change.Before
		}
	}
	return state
}

// Rewind carries out steps, and tells done of each that succeeds. It is itself a
// checkpoint, like the last one that it undoes, and so can be undone in turn.
func (s Store) Rewind(steps []Step, last Checkpoint, done func(Step)) (err error) {
	var paths []string
	for _, step := range steps {
		if step.Action == Restore || step.Action == Delete {
			paths = append(paths, step.Path)
		}
	}
	id := fmt.Sprintf("%011x-rewind", time.Now().UnixMilli())
	if len(paths) > 0 {
		if _, err := s.save(id, Checkpoint{Repository: last.Repository, Root: last.Root, Task: last.Task, What: "rewind"}, paths); err != nil {
			return err
		}
	}
	for _, step := range steps {
		if failure := step.Apply(); failure != nil {
			err = errors.Join(err, failure)
		} else {
			done(step)
		}
	}
	return errors.Join(err, s.Seal(id))
}

// Apply carries the step out, unless the file has changed since it was planned.
func (s Step) Apply() error {
	if s.Action == Leave || s.Action == NoCopy {
		return nil
	}
	if now, err := stateOf(s.Path); err != nil {
		return err
	} else if now != s.found {
		return fmt.Errorf("%s changed a moment ago, and is left alone", s.Path)
	}
	if s.Action == Delete {
		return files.Remove(s.Path)
	}
	content, err := os.ReadFile(s.Copy)
	if err != nil {
		return err
	}
	if copied, err := stateOf(s.Copy); err != nil || copied[1:] != s.Before[1:] {
		return fmt.Errorf("the copy of %s is damaged, so the file is left alone", s.Path)
	}
	if err := os.MkdirAll(filepath.Dir(s.Path), fs.ModePerm); err != nil {
		return err
	}
	if s.Mode.IsRegular() {
		return files.Replace(s.Path, content, s.Mode.Perm())
	}
	if err := files.Remove(s.Path); err != nil {
		return err
	}
	return os.Symlink(string(content), s.Path)
}
