package main

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"belay/internal/version"
)

const description = `Connects the coding agents on this machine to Belay: it guards their tool calls, holds risky ones for a person, logs what they run and gives them the team's tasks.

Start in a repository with the lines that the project's Agents page shows.`

type commandLine struct {
	Init      initCommand      `cmd:"" help:"Connect this repository to a project."`
	Status    statusCommand    `cmd:"" help:"Show this repository's connection, and whether all is well."`
	Doctor    doctorCommand    `cmd:"" help:"Prove that the hook as installed blocks, and say how to mend what is wrong."`
	Exec      execCommand      `cmd:"" help:"Guard, run and log one command, for anything that has no hooks."`
	Run       runCommand       `cmd:"" help:"Work the queue unattended: wait for a task, start the agent program on it, and repeat."`
	Rewind    rewindCommand    `cmd:"" help:"List a task's checkpoints, and put its files back."`
	Check     checkCommand     `cmd:"" help:"Say what the guard makes of a command, without running it."`
	Show      showCommand      `cmd:"" help:"Print a held change, whose content never leaves this machine."`
	Uninstall uninstallCommand `cmd:"" help:"Disconnect this repository and take out what init wrote."`

	Hook hookCommand `cmd:"" group:"Started by the agent program:" help:"Answer one hook event, read from standard input."`
	MCP  mcpCommand  `cmd:"" group:"Started by the agent program:" name:"mcp" help:"Offer Belay's tools over standard input and output."`
	Ship shipCommand `cmd:"" hidden:""`

	Version kong.VersionFlag `help:"Print the version."`
}

// parse reads the command line. It prints the help and the version itself, and exits.
func parse(args []string) (*kong.Context, error) {
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help", args[0] == "version":
		args = slices.Concat(args[1:], []string{"--" + args[0]})
	}
	parser, err := kong.New(&commandLine{},
		kong.Name("belay-agent"), kong.Description(description),
		kong.Vars{"version": "belay-agent " + version.String(), "kinds": strings.Join(kinds(), ", ")},
		kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(readDuration)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}))
	if err != nil {
		return nil, err
	}
	command, err := parser.Parse(args)
	if mistake, ok := errors.AsType[*kong.ParseError](err); ok {
		topic := parser.Model.Node
		if mistake.Context != nil && mistake.Context.Selected() != nil {
			topic = mistake.Context.Selected()
		}
		fmt.Fprintf(os.Stderr, "belay-agent: %v\nSee %s --help.\n", err, topic.FullPath())
		return nil, blocked // the usual code for this, too, and a mistyped hook must refuse
	}
	return command, err
}

func readDuration(in *kong.DecodeContext, target reflect.Value) error {
	var typed string
	if err := in.Scan.PopValueInto("duration", &typed); err != nil {
		return err
	}
	duration, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(typed, " ", "")))
	if err != nil {
		return fmt.Errorf("%q is not a length of time; write it with a unit, such as 30m or 2h", typed)
	}
	target.SetInt(int64(duration))
	return nil
}

// choice is the value of a flag that takes one of a few words, in any letter case.
type choice string

func (c *choice) UnmarshalText(typed []byte) error { //nolint:unparam // as encoding.TextUnmarshaler has it
	*c = choice(strings.ToLower(strings.TrimSpace(string(typed))))
	return nil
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
