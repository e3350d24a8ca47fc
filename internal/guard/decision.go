package guard

import "belay/internal/guard/shell"

// Verdict is the guard's answer to a call.
type Verdict string

// The verdicts, mildest first.
const (
	Allow Verdict = "allow"
	Ask   Verdict = "ask"
	Deny  Verdict = "deny"
)

// Rule names the class of rule that gave a verdict.
type Rule string

// The rules, strongest first. The first three hold under every profile.
const (
	StopPattern    Rule = "stop"
	ProtectedPath  Rule = "protected"
	Risky          Rule = "risky"
	ProfileList    Rule = "list"
	AllowedCommand Rule = "allowed"
	GeneralRule    Rule = "general"
)

// Title is the rule's short name for people.
func (r Rule) Title() string {
	switch r {
	case StopPattern:
		return "Stop pattern"
	case ProtectedPath:
		return "Protected path"
	case Risky:
		return "Risky command"
	case ProfileList:
		return "Profile rule"
	case AllowedCommand:
		return "Allowed command"
	case GeneralRule:
		return "General rule"
	}
	return string(r)
}

// Relaxable reports whether a standing grant, or an expiry that allows, may
// answer a question asked under this rule.
func (r Rule) Relaxable() bool { return r == ProfileList || r == GeneralRule }

// Decision is a verdict with what a person needs to understand it.
type Decision struct {
	Verdict Verdict
	Rule    Rule
	// Reason is one plain sentence that says why, with no full stop.
	Reason string
	// Effects say in plain words what the call would do, gravest first. They
	// are filled in unless the verdict is Allow.
	Effects []string
	// Single is true for a call that is one tool use or one command, with no
	// chain, pipe, substitution or redirect into a file.
	Single bool
	// ScriptDigest covers the contents of every script that was read to judge
	// the call. It is empty when there was none.
	ScriptDigest string
	// Content lists the parts of the command that are only a file's content:
	// heredoc bodies and patches that the same call does not run.
	Content []Span
	// RunContent lists those that fill a file of the project which the call may
	// run. An approver has to see them, but a log need not. One may hold a part
	// of Content.
	RunContent []Span
	// Loses lists, as absolute paths, the files in the project that the call
	// would destroy and git could not restore. It is empty for a denied call.
	Loses []string
	// LeftToAgent marks an allowed write by a file tool outside the project. The
	// profile has no say there, so a hook must leave it to the agent's own prompt.
	LeftToAgent bool
}

// Span is the byte range [Start, End) of a command.
type Span = shell.Span
