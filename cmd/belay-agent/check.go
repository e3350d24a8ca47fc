package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"belay/internal/client/call"
	"belay/internal/client/gate"
	"belay/internal/client/remote"
	"belay/internal/client/repo"
	"belay/internal/client/terminal"
	"belay/internal/guard"
)

type checkCommand struct {
	Profile *choice  `enum:"strict,standard,full" placeholder:"NAME" help:"Judge under a built-in profile instead of the project's: strict, standard or full."`
	Command []string `arg:"" optional:"" passthrough:"partial" help:"The command, after --. Quote it as one argument if it has pipes, redirects or variables."`
}

func (checkCommand) Help() string {
	return `For example: belay-agent check -- git push --force

It exits with 0 if the command is allowed, 3 if it needs approval and 4 if it is forbidden.`
}

func (c checkCommand) Run(ctx context.Context, env environment) error {
	line, err := c.line()
	if err != nil {
		return err
	}
	profile, root, err := c.rules(ctx, env)
	if err != nil {
		return err
	}
	judged := call.Judge(call.Call{Call: guard.Call{Kind: guard.Shell, Dir: repo.Resolve(env.dir), Command: line}}, profile, root)
	verdict, code := "Allowed", error(nil)
	switch judged.Verdict {
	case guard.Ask:
		verdict, code = "Needs approval", exitCode(3)
	case guard.Deny:
		verdict, code = "Forbidden", exitCode(4)
	case guard.Allow:
	}
	env.printf("%s under the %s profile.\n%s: %s.\n", verdict, profile.Name, judged.Rule.Title(), terminal.Visible(judged.Reason))
	for _, effect := range judged.Effects {
		if effect != judged.Reason {
			env.printf("  - %s\n", terminal.Visible(effect))
		}
	}
	return code
}

// rules returns the profile to judge under, and the top of the project.
func (c checkCommand) rules(ctx context.Context, env environment) (_ guard.Profile, root string, err error) {
	found, err := env.connections()
	if root = repo.Find(env.dir).Root; len(found) > 0 {
		root = found[0].Repo.Root
	}
	switch {
	case c.Profile != nil:
		return guard.BuiltIn(guard.Level(*c.Profile)), root, err
	case len(found) == 0:
		return guard.BuiltIn(guard.Standard), root, err
	}
	switch err := gate.Refresh(ctx, found[0].Connection); {
	case errors.Is(err, remote.ErrRevoked):
		return guard.Profile{}, root, fmt.Errorf("every call is refused here, since %w", err)
	case err != nil:
		fmt.Fprintf(os.Stderr, "Note: like the hook, this goes by the profile as last received, since %v.\n", err)
	}
	identity, err := found[0].Identity()
	return identity.Profile, root, err
}

// line takes one argument as a whole command line, and several as its words.
func (c checkCommand) line() (string, error) {
	words, err := commandWords(c.Command)
	if err != nil {
		return "", err
	}
	if len(words) == 1 {
		return words[0], nil
	}
	var line []string
	for _, word := range words {
		// The shell has split the words already; only spaces and quotes need protecting.
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\") {
			quoted, err := syntax.Quote(word, syntax.LangBash)
			if err != nil {
				return "", fmt.Errorf("quote %q: %w", word, err)
			}
			word = quoted
		}
		line = append(line, word)
	}
	return strings.Join(line, " "), nil
}
