package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

const gitTimeout = 5 * time.Second

// Unsaved asks git status, in a way that takes no lock and runs nothing that a
// repository configures: no file monitor, no filter, no submodule.
func (localDisk) Unsaved(root string, entries []string) ([]Unsaved, error) {
	settings := []string{"core.fsmonitor", "core.hooksPath"}
	if mayHaveFilters(root) {
		// Git exits with 1, and prints nothing, when there are none.
		filters, _ := git(root, nil, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
		settings = append(settings, strings.FieldsFunc(filters, isNUL)...)
	}
	args := []string{
		"status", "--porcelain", "-z", "--no-renames",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty", "--",
	}
	for _, entry := range entries {
		args = append(args, ":(literal,icase)"+entry) // the file system may ignore case
	}
	status, err := git(root, settings, args...)
	if err != nil {
		return nil, fmt.Errorf("git status: %w", err)
	}
	var files []Unsaved
	for line := range strings.FieldsFuncSeq(status, isNUL) {
		if len(line) < len("XY p") {
			continue
		}
		if state := stateOf(line[0], line[1]); state != 0 {
			files = append(files, Unsaved{path.Join(root, line[3:]), state, strings.HasSuffix(line, "/")})
		}
	}
	return files, nil
}

func isNUL(r rune) bool { return r == 0 }

func stateOf(index, worktree byte) State {
	switch {
	case index == '?':
		return Untracked
	case index == '!':
		return Ignored
	case index == 'U' || worktree == 'U' || index == 'A' && worktree == 'A':
		return Staged
	case worktree != ' ' && worktree != 'D':
		return Modified
	case index != ' ' && index != 'D':
		return Staged
	}
	return 0
}

// mayHaveFilters spares a second git process in the usual repository, whose
// own settings name no filter and include no other file.
func mayHaveFilters(root string) bool {
	config, err := os.ReadFile(Native(root + "/.git/config"))
	text := strings.ToLower(string(config))
	return err != nil || slices.ContainsFunc([]string{"filter", "include", "worktreeconfig"},
		func(word string) bool { return strings.Contains(text, word) })
}

// git runs git in dir with the given settings emptied.
func git(dir string, emptied []string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-C", Native(dir)}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_CONFIG_COUNT="+strconv.Itoa(len(emptied)))
	for i, key := range emptied {
		cmd.Env = append(cmd.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", i))
	}
	out, err := cmd.Output()
	return string(out), err
}
