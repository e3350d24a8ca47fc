// Package effect is the vocabulary between the part of the guard that knows
// programs and the part that knows rules: what a call would do, not yet judged.
package effect

import "belay/internal/guard/host"

// Kind is a kind of effect. Each says which fields of an Effect it uses.
type Kind uint8

// The kinds of effect.
const (
	Run         Kind = iota // starts the command line Text, its program spelled as Path; it may be ReadOnly
	Read                    // reads the contents of Path
	Write                   // creates or changes Path, or only Appends to it
	Reown                   // changes the owner or the mode of Path
	Delete                  // removes Path
	Shred                   // removes Path beyond recovery
	Move                    // moves Path to To, replacing what is there
	Discard                 // drops the work under Path that git has in one of States
	Reach                   // connects to Host
	Upload                  // sends the local data named by Text to Host
	Push                    // pushes to the branch Text, which may be the Default one
	Overreach               // goes beyond work in the project, as Text says
	Reconfigure             // changes what supervises the agent, as Text says
	Danger                  // does what cannot be undone, or cannot be known, as Text says
	Catastrophe             // does what no one may approve, as Text says
)

// Effect is one thing that a call would do.
type Effect struct {
	Kind Kind
	// Path is absolute unless its start is unknown. It is not cleaned, and may
	// be a glob in which ** stands for any depth.
	Path string
	// Target is where a local Path leads, past links and "..".
	Target string
	To     string
	Host   string
	// Text is a name, or a phrase for people that starts with a capital.
	Text   string
	States host.State

	Recursive bool
	// Swept marks a path that was picked by a pattern, not named.
	Swept    bool
	Appends  bool
	ReadOnly bool
	Default  bool
	// Scripted marks an effect of a script that was already on the disk.
	Scripted bool
	Site     Site
}

// Site is where an effect happens. The zero Site is the agent's machine.
type Site struct {
	Name string // for people: "on build-host", "in the container db"
	Kind SiteKind
}

// SiteKind says how much there is to lose at a site.
type SiteKind uint8

// The kinds of site.
const (
	Local     SiteKind = iota
	Server             // another machine
	Container          // a running container
	Throwaway          // a container that is started for this command
)
