package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// programOf also takes a program's title or its command for its kind.
func programOf(typed string) (adapter.Program, error) {
	spell := func(name string) string { return strings.Join(strings.Fields(strings.ToLower(name)), "-") }
	kind := spell(typed)
	for _, program := range programs {
		if traits := program.Traits(); kind == traits.Kind || kind == traits.Command || kind == spell(traits.Title) {
			return program, nil
		}
	}
	return nil, fmt.Errorf("%q is not an agent program that Belay knows; this version works with %s", typed, strings.Join(kinds(), ", "))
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

// connectionOf returns the connection of the chosen agent program.
func (e environment) connectionOf(kind string) (connected, error) {
	program, err := e.chosen(kind)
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

// recorded returns the agent programs that are connected here, also where the record is damaged.
func (e environment) recorded() []adapter.Program {
	return slices.DeleteFunc(slices.Clone(programs), func(program adapter.Program) bool {
		_, err := e.home.Find(program.Traits().Kind, e.dir)
		return errors.Is(err, connection.ErrNone)
	})
}

// chosen returns the agent program that a flag names, or else the only one that
// is connected here, or else ErrNone.
func (e environment) chosen(kind string) (adapter.Program, error) {
	if kind != "" {
		return programOf(kind)
	}
	switch all := e.recorded(); len(all) {
	case 0:
		return nil, connection.ErrNone
	case 1:
		return all[0], nil
	default:
		return nil, fmt.Errorf("several agent programs are connected here; choose one, as in --agent %s", all[0].Traits().Kind)
	}
}
