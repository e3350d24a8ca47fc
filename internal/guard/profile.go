package guard

// Level is a profile's general rule, which decides what no other rule does.
type Level string

// The general rules. Each is also the name of a built-in profile.
const (
	Strict   Level = "strict"
	Standard Level = "standard"
	Full     Level = "full"
)

func (l Level) known() bool { return l == Strict || l == Standard || l == Full }

// Profile is a trust profile. It is stored and sent to agents as JSON.
type Profile struct {
	Name  string `json:"name"`
	Level Level  `json:"level"`
	// AskEveryTool makes Strict ask for reading and searching too.
	AskEveryTool bool `json:"ask_every_tool,omitempty"`

	// Forbidden and NeedApproval are regular expressions, tried on every
	// command that a call runs, behind wrappers too.
	Forbidden    []string `json:"forbidden,omitempty"`
	NeedApproval []string `json:"need_approval,omitempty"`
	// Allowed are regular expressions that start with ^ and cover a single command.
	Allowed []string `json:"allowed,omitempty"`

	// ProtectedPaths are globs counted from the repository root.
	ProtectedPaths []string `json:"protected_paths,omitempty"`
	// ProtectedBranches are globs; a push to such a branch asks.
	ProtectedBranches []string `json:"protected_branches,omitempty"`

	// AllowedDomains, when there are any, make every other public host ask.
	// A domain covers its subdomains.
	AllowedDomains []string `json:"allowed_domains,omitempty"`
	BlockedDomains []string `json:"blocked_domains,omitempty"`
	// PrivateAddresses is the verdict for loopback, private and link-local
	// hosts. Empty leaves them to the general rule.
	PrivateAddresses Verdict `json:"private_addresses,omitempty"`

	// AllowedMCPTools are globs over "server/tool"; other MCP tools ask.
	AllowedMCPTools []string `json:"allowed_mcp_tools,omitempty"`
}

// BuiltIn returns the built-in profile of a level.
func BuiltIn(level Level) Profile {
	switch level {
	case Strict:
		return Profile{Name: "Strict", Level: Strict}
	case Full:
		return Profile{Name: "Full", Level: Full, AllowedMCPTools: []string{"*/*"}}
	default:
		return Profile{Name: "Standard", Level: Standard}
	}
}
