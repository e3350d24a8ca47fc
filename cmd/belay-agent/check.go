package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"belay/internal/client/call"
	"belay/internal/client/gate"
	"belay/internal/client/held"
	"belay/internal/client/repo"
	"belay/internal/guard"
)

type checkCommand struct {
	Profile string   `enum:",strict,standard,full" default:"" placeholder:"NAME" help:"Judge under a built-in profile instead of the project's: strict, standard or full."`
	Command []string `arg:"" passthrough:"partial" help:"The command, after --. Quote it as one argument if it has pipes, redirects or variables."`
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
	found, err := env.connections()
	if err != nil {
		return err
	}
	profile, root := guard.BuiltIn(guard.Level(c.Profile)), repo.Find(env.dir).Root
	if len(found) > 0 {
		root = found[0].Repo.Root
	}
	if len(found) > 0 && c.Profile == "" {
		// With the server away, the hook too goes by the profile on this machine.
		_ = gate.Refresh(ctx, found[0].Connection)
		identity, err := found[0].Identity()
		if err != nil {
			return err
		}
		profile = identity.Profile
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
	env.printf("%s under the %s profile.\n%s: %s.\n", verdict, profile.Name, judged.Rule.Title(), held.Visible(judged.Reason))
	for _, effect := range judged.Effects {
		if effect != judged.Reason {
			env.printf("  - %s\n", held.Visible(effect))
		}
	}
	return code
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

// afterDashes drops the -- that the parser leaves before arguments which it passes through.
func afterDashes(args []string) []string {
	if len(args) > 0 && args[0] == "--" {
		return args[1:]
	}
	return args
}

func commandWords(args []string) ([]string, error) {
	if args = afterDashes(args); strings.TrimSpace(strings.Join(args, "")) == "" {
		return nil, errors.New("give the command after two dashes, as in: -- git push --force")
	}
	return args, nil
}
