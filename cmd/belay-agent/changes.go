package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
	"belay/internal/client/repo"
)

// listChanges prints a line for each file, which ends with a remark on it.
func (e environment) listChanges(changes []config.Change, checkout repo.Repo, remark func(config.File) string) {
	width := 0
	for _, change := range changes {
		width = max(width, len(shortPath(change.File, checkout)))
	}
	for _, change := range changes {
		verb := "updated"
		if change.Before == "" {
			verb = "created"
		} else if change.After == "" {
			verb = "removed"
		}
		e.printf("%s\n", strings.TrimRight(fmt.Sprintf("  %s  %-*s  %s", verb, width, shortPath(change.File, checkout), remark(change.File)), " "))
	}
	if len(changes) == 0 {
		e.printf("  No file needed changing.\n")
	}
}

func shortPath(file config.File, checkout repo.Repo) string {
	if inside, err := filepath.Rel(checkout.Root, file.Path()); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	if inside, err := filepath.Rel(adapter.UserDir(""), file.Path()); err == nil && filepath.IsLocal(inside) {
		return filepath.Join("~", inside)
	}
	return file.Path()
}

func whetherToCommit(file config.File) string {
	if file.Private || file.Personal {
		return "stays on this machine"
	}
	return "fit to commit"
}

func noRemark(config.File) string { return "" }

func (e environment) noteUndelivered(bytes int64) {
	if bytes > 0 {
		e.printf("Note: %s of the former agent's command log could not be delivered. It is kept, and sent if you connect that agent here again.\n", kilobytes(bytes))
	}
}

func kilobytes(bytes int64) string { return fmt.Sprintf("%d kB", (bytes+999)/1000) }
