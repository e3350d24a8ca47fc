// Package setup connects a repository to a project, and disconnects it.
package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"belay/internal/client/adapter"
	"belay/internal/client/config"
	"belay/internal/client/connection"
	"belay/internal/client/remote"
	"belay/internal/client/repo"
	"belay/internal/client/shipper"
)

const lastDelivery = 5 * time.Second

// Site is an agent program in a checkout.
type Site struct {
	Home    connection.Home
	Program adapter.Program
	Repo    repo.Repo
	Client  adapter.Client
}

// Self describes the running program.
func Self() (adapter.Client, error) {
	const name = "belay-agent"
	path, err := os.Executable()
	if err != nil {
		return adapter.Client{}, fmt.Errorf("find this program: %w", err)
	}
	if strings.Contains(path, string(filepath.Separator)+"go-build") {
		return adapter.Client{}, errors.New("the hook needs a program that stays, and go run removes its own; use go install ./cmd/belay-agent")
	}
	client := adapter.Client{Path: path, Command: path}
	if onPath, err := exec.LookPath(name); err == nil {
		client.Command = name
		// A package manager's link stays where it is across upgrades.
		if filepath.IsAbs(onPath) && repo.Resolve(onPath) == repo.Resolve(path) {
			client.Path = onPath
		}
	}
	return client, nil
}

// Connect checks the token, records the connection and registers the client
// with the agent program. If any file cannot be merged, it changes nothing.
func (s Site) Connect(ctx context.Context, grant connection.Grant) (*connection.Connection, []config.Change, error) {
	client, err := remote.New(grant.URL, grant.Token, grant.Authority)
	if err != nil {
		return nil, nil, err
	}
	if grant.Identity, err = client.Identity(ctx); err != nil {
		return nil, nil, err
	}
	files := s.files(connection.ProjectFile{URL: grant.URL, Project: grant.Identity.ProjectKey})
	if err := refuseTracked(ctx, files); err != nil {
		return nil, nil, err
	}
	changes, err := plan(files, func(f config.File) config.Edit { return f.Add })
	if err != nil {
		return nil, nil, err
	}
	c, err := s.Home.Connect(s.Program.Traits().Kind, s.Repo, grant)
	if err != nil {
		return nil, nil, err
	}
	if err := apply(changes); err != nil {
		return nil, nil, err
	}
	return c, changes, c.Refresh(ctx)
}

// Disconnect takes out all that Connect put in, also where the connection
// itself is gone. It leaves what the programs that stay, and other repositories,
// still need. It returns the bytes of log that could not be delivered first.
func (s Site) Disconnect(ctx context.Context, staying []adapter.Program) (changes []config.Change, undelivered int64, err error) {
	var needed []string
	for _, program := range staying {
		for _, file := range (Site{Program: program, Repo: s.Repo}).files(connection.ProjectFile{}) {
			needed = append(needed, file.Path())
		}
	}
	elsewhere := s.Home.ConnectedElsewhere(s.Program.Traits().Kind, s.Repo)
	files := slices.DeleteFunc(s.files(connection.ProjectFile{}), func(f config.File) bool {
		return f.Personal && elsewhere || slices.Contains(needed, f.Path())
	})
	if changes, err = plan(files, func(f config.File) config.Edit { return f.Remove }); err != nil {
		return nil, 0, err
	}
	// The record goes first: while it stands, a running session refuses to lose its hook.
	if c, openErr := s.Home.Open(s.Program.Traits().Kind, s.Repo); openErr != nil {
		err = s.Home.Forget(s.Program.Traits().Kind, s.Repo)
	} else {
		undelivered = Flush(ctx, c)
		err = c.Disconnect()
	}
	return changes, undelivered, errors.Join(err, apply(changes))
}

// Flush tries once to deliver a connection's log, and returns the bytes that remain.
func Flush(ctx context.Context, c *connection.Connection) int64 {
	ctx, cancel := context.WithTimeout(ctx, lastDelivery)
	defer cancel()
	if client, err := c.Dial(); err == nil {
		_ = shipper.Deliver(ctx, c, client)
	}
	return c.Spool().Bytes()
}

// Outdated returns the files that running init again would change.
func (s Site) Outdated(c *connection.Connection) ([]config.Change, error) {
	return plan(s.files(connection.ProjectFile{URL: c.URL, Project: c.Project}), func(f config.File) config.Edit { return f.Add })
}

func (s Site) files(project connection.ProjectFile) []config.File {
	files := []config.File{config.JSONFile(s.Repo.Root, connection.ProjectFileName,
		func(doc *config.JSON) {
			doc.Set([]string{"url"}, config.Marshal(project.URL))
			doc.Set([]string{"project"}, config.Marshal(project.Project))
		},
		func(doc *config.JSON) {
			doc.Delete([]string{"url"})
			doc.Delete([]string{"project"})
		})}
	var private string
	for _, file := range s.Program.Files(s.Repo, s.Client) {
		if files = append(files, file); file.Private {
			private += "/" + file.Name + "\n"
		}
	}
	if private != "" && s.Repo.GitDir != "" {
		marker := "# belay-agent for " + s.Program.Traits().Kind
		exclude := config.Section(s.Repo.GitDir, "info/exclude", marker+": start", marker+": end", private)
		exclude.Private = true
		files = append(files, exclude)
	}
	return files
}

// refuseTracked keeps a hook that fails closed from reaching colleagues who
// have no client, and from vanishing with a change of branch.
func refuseTracked(ctx context.Context, files []config.File) error {
	for _, file := range files {
		if file.Private && exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=", "-C", file.Root, "ls-files", "--error-unmatch", "--", file.Name).Run() == nil {
			return fmt.Errorf("git tracks %s, so your hook would reach colleagues and block their agents; run git rm --cached %s and try again", file.Path(), file.Name)
		}
	}
	return nil
}

func plan(files []config.File, edit func(config.File) config.Edit) ([]config.Change, error) {
	var changes []config.Change
	for _, file := range files {
		change, err := file.Plan(edit(file))
		if err != nil {
			return nil, err
		}
		if change.After != change.Before {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func apply(changes []config.Change) error {
	for _, change := range changes {
		if err := change.Apply(); err != nil {
			return err
		}
	}
	return nil
}
