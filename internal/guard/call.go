// Package guard judges an agent's tool call against a trust profile. It reads
// the call, works out its effects and judges those. It never runs what it judges.
package guard

// Kind is what a tool does, whatever the agent program calls it.
type Kind string

// The kinds of tool.
const (
	Shell        Kind = "shell"
	ForeignShell Kind = "foreign_shell" // PowerShell or cmd
	Write        Kind = "write"         // creates, edits, moves or deletes files
	Read         Kind = "read"          // reads or searches files
	Fetch        Kind = "fetch"
	MCP          Kind = "mcp"   // a tool of an MCP server other than Belay's
	Other        Kind = "other" // planning, sub-agents and the like
)

// Call is one use of a tool, translated from an agent program's own format.
type Call struct {
	Kind    Kind
	Tool    string   // the agent program's name for the tool; for MCP, "server/tool"
	Dir     string   // the absolute directory that the call runs in
	Command string   // Shell and ForeignShell
	Paths   []string // Write and Read: absolute, or relative to Dir
	URL     string   // Fetch
	Limits  Limits   // of the task that the call is made for
	// SearchesText marks a Read that searches the text of all below its paths.
	SearchesText bool
}
