package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"belay/internal/client/adapter"
	"belay/internal/client/adapter/claude"
	"belay/internal/client/adapter/codex"
	"belay/internal/client/adapter/cursor"
	"belay/internal/client/adapter/gemini"
	"belay/internal/client/adapter/opencode"
	"belay/internal/client/connection"
)

var programs = []adapter.Program{claude.Program{}, codex.Program{}, opencode.Program{}, gemini.Program{}, cursor.Program{}}

func programOf(kind string) (adapter.Program, error) {
	kind = strings.ToLower(strings.TrimSpace(kind))
	for _, program := range programs {
		if program.Traits().Kind == kind {
			return program, nil
		}
	}
	return nil, fmt.Errorf("%q is not an agent program that Belay knows; this version works with %s", kind, strings.Join(kinds(), ", "))
}

func kinds() (names []string) {
	for _, program := range programs {
		names = append(names, program.Traits().Kind)
	}
	return names
}

// startedIn returns the directory in which the agent program that runs this
// process was started, or "".
func startedIn(program adapter.Program) string {
	dir := os.Getenv(program.Traits().ProjectVariable)
	if program.Traits().HookStaysPut {
		dir, _ = os.Getwd()
	}
	if !filepath.IsAbs(dir) {
		return ""
	}
	return dir
}

// connected is an agent program with its connection.
type connected struct {
	program adapter.Program
	*connection.Connection
}

// connectionOf returns the connection of the agent program that a flag names.
func (e environment) connectionOf(kind string) (connected, error) {
	program, err := programOf(kind)
	if err != nil {
		return connected{}, err
	}
	traits := program.Traits()
	found, err := e.home.Find(traits.Kind, e.dir)
	if errors.Is(err, connection.ErrNone) {
		err = fmt.Errorf("%s is not connected in this repository; run belay-agent init --agent %s", traits.Title, traits.Kind)
	}
	return connected{program, found}, err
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
