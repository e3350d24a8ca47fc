package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"belay/internal/client/adapter"
	"belay/internal/client/adapter/claude"
	"belay/internal/client/connection"
)

var programs = []adapter.Program{claude.Program{}}

// unsupported are the kinds that have a name but no adapter.
var unsupported = []string{"codex", "opencode", "cursor", "gemini"}

func programOf(kind string) (adapter.Program, error) {
	kind = strings.ToLower(strings.TrimSpace(kind))
	var kinds []string
	for _, program := range programs {
		if program.Traits().Kind == kind {
			return program, nil
		}
		kinds = append(kinds, program.Traits().Kind)
	}
	if slices.Contains(unsupported, kind) {
		return nil, fmt.Errorf("this version cannot guard %s yet; it works with %s", kind, strings.Join(kinds, ", "))
	}
	return nil, fmt.Errorf("%q is not an agent program that Belay knows; this version works with %s", kind, strings.Join(kinds, ", "))
}

// startedIn returns the directory in which the agent program that runs this
// process was started, or "".
func startedIn(program adapter.Program) string { return os.Getenv(program.Traits().ProjectVariable) }

// connected is an agent program with its connection.
type connected struct {
	program adapter.Program
	*connection.Connection
}

// connections returns those of the repository around the working directory.
func (e environment) connections() ([]connected, error) {
	var found []connected
	for _, program := range programs {
		c, err := e.home.Find(program.Traits().Kind, e.dir)
		if err == nil {
			found = append(found, connected{program, c})
		} else if !errors.Is(err, connection.ErrNone) {
			return nil, err
		}
	}
	return found, nil
}
