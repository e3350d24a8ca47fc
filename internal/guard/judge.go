package guard

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"belay/internal/guard/effect"
	"belay/internal/guard/host"
	"belay/internal/guard/programs"
	"belay/internal/guard/shell"
)

// The limits of a command. One that passes either is denied.
const (
	MaxCommandLength = 131_072 // characters
	MaxDepth         = shell.MaxDepth
)

// Judge decides a call under a profile. It may read scripts and ask git about
// unsaved work; it changes nothing. It is safe for concurrent use.
func Judge(call Call, profile Profile, machine Machine) (decision Decision) {
	// Some agents run a call whose hook has crashed, so a fault here has to ask.
	defer func() {
		if fault := recover(); fault != nil {
			reason := forPeople(fmt.Sprint("The guard failed while it read the call: ", fault))
			decision = Decision{Verdict: Ask, Rule: Risky, Reason: reason, Effects: []string{reason}}
		}
	}()
	j := &judge{profile: profile, limits: call.Limits, view: host.NewView(machine)}
	dir := j.view.Project
	if call.Dir != "" {
		dir = host.Clean(host.Abs(dir, call.Dir))
	}
	decision.Single = true
	switch call.Kind {
	case Shell, "":
		decision = j.command(call.Command, dir, machine)
	case Write, Read:
		decision.LeftToAgent = j.fileTool(call, dir)
	case Fetch:
		j.fetchTool(call.URL)
	case MCP:
		j.mcpTool(call.Tool)
		j.changes("Uses " + call.Tool + ", which may change something")
	case Other:
		j.keepToPlanning(call.Tool)
	case ForeignShell:
		decision.Single = false
		j.ask(Risky, "Runs PowerShell or cmd, which the guard cannot read")
	default:
		j.ask(Risky, "Uses a kind of tool that the guard does not know")
	}
	if profile.Level == Strict && profile.AskEveryTool {
		j.ask(GeneralRule, "The profile asks before every use of a tool")
	}
	if !profile.Level.known() {
		j.ask(Risky, "The profile has no general rule that this version of Belay knows")
	}
	if !j.denies() && j.asks(Risky) {
		j.changes("The guard cannot tell that the call only reads")
	}
	return j.decide(decision)
}

// judge gathers the findings on one call.
type judge struct {
	profile Profile
	limits  Limits
	view    *host.View
	findings
	losses
}

func (j *judge) command(command, dir string, machine Machine) Decision {
	if len(command) > MaxCommandLength && utf8.RuneCountInString(command) > MaxCommandLength {
		j.deny(StopPattern, fmt.Sprintf("The command is longer than %d characters, which is past what the guard reads", MaxCommandLength))
		return Decision{}
	}
	if strings.ContainsRune(command, 0) {
		j.ask(Risky, "The command has a NUL character, which shells read in different ways")
	}
	result := programs.Read(command, dir, j.view)
	if result.Err != nil {
		j.ask(Risky, "The guard cannot read the command: "+result.Err.Error())
	}
	effects := result.Effects
	if plain := plainly(command); plain != command {
		effects = append(effects, programs.Read(plain, dir, host.NewView(machine)).Effects...)
	}
	for _, e := range effects {
		j.effect(e)
	}
	decision := Decision{
		Single: result.Shape.Single, ScriptDigest: result.ScriptDigest, Content: result.Content, RunContent: result.RunContent,
		Loses: j.countLosses(),
	}
	if shape := result.Shape; shape.Single && !shape.Assigns && !result.Escapes {
		j.allowListed(shape.Line)
	}
	return decision
}

func (j *judge) effect(e effect.Effect) {
	j.keepReadOnly(e)
	switch e.Kind {
	case effect.Run:
		j.run(e)
	case effect.Read, effect.Write, effect.Reown, effect.Delete, effect.Shred, effect.Move, effect.Discard:
		j.file(e)
	case effect.Reach:
		j.reach(e.Host)
	case effect.Upload:
		j.upload(e)
	case effect.Push:
		j.push(e)
	case effect.Overreach:
		j.beyondProject(sited(e.Text, e.Site))
	case effect.Reconfigure:
		j.ask(ProtectedPath, sited(e.Text, e.Site))
	case effect.Danger:
		j.ask(Risky, sited(e.Text, e.Site))
	case effect.Catastrophe:
		j.deny(StopPattern, sited(e.Text, e.Site))
	}
}

// beyondProject is the general rule for what Standard asks about.
func (j *judge) beyondProject(text string) { j.general(j.profile.Level != Full, text) }

// withinProject is the general rule for what only Strict asks about.
func (j *judge) withinProject(text string) { j.general(j.profile.Level == Strict, text) }

func (j *judge) general(asks bool, text string) {
	if asks {
		j.ask(GeneralRule, text)
	} else {
		j.add(finding{Allow, GeneralRule, text})
	}
}

// fileTool judges a tool that reads or writes files, and reports whether the
// profile has no say on one of them.
func (j *judge) fileTool(call Call, dir string) (leftToAgent bool) {
	kind := effect.Read
	if call.Kind == Write {
		kind = effect.Write
		if len(call.Paths) == 0 {
			j.ask(Risky, "Writes a file that the call does not name")
		}
	}
	for _, name := range call.Paths {
		if name == "~" || strings.HasPrefix(name, "~/") {
			name = j.view.Home + name[1:]
		}
		name = host.Abs(dir, name)
		f := effect.Effect{Kind: kind, Path: name, Target: j.view.Resolve(name)}
		// The home directory may be listed, but a search of its text reads the credentials too.
		f.Recursive = kind == effect.Read && (call.SearchesText || !host.Within(j.view.Home, f.Target))
		j.keepReadOnly(f)
		j.confine(f)
		switch {
		case j.stops(f) || kind == effect.Read || j.protects(f):
		case j.isOutside(f.Target):
			leftToAgent = true
		default:
			j.withinProject("Writes " + j.show(f.Target))
		}
	}
	return leftToAgent
}
