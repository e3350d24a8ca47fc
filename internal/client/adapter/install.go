package adapter

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"belay/internal/client/config"
)

// Unchecked is what an agent is told when the client gave no answer.
const Unchecked = "Belay could not check this call, so it is refused. Tell the user to run belay-agent doctor."

// OrRefuse follows the command of a before-tool hook. Programs run the call
// unless the hook exits with exactly 2, and some want a reason too.
const OrRefuse = " || { echo '" + Unchecked + "' >&2; exit 2; }"

// IfConnected is the flag of a hook or an MCP server in a person's own settings,
// which has nothing to do in the repositories that they did not connect.
const IfConnected = "--if-connected"

// Installed is the before-tool hook as a program's settings have it.
type Installed struct {
	// Command is a line for a POSIX shell.
	Command string
	// Timeout is zero where the program's own applies.
	Timeout time.Duration
}

// Lacking is the error for a settings file that does not start the hook.
func Lacking(path string) error {
	return fmt.Errorf("%s lacks Belay's hook; run belay-agent init", path)
}

// UserDir returns a folder below the home directory.
func UserDir(name string) string {
	home, _ := os.UserHomeDir() // no command starts without one
	return filepath.Join(home, name)
}

// SettingsDir returns the folder that an environment variable names, or else
// one below the home directory.
func SettingsDir(variable, name string) string { return cmp.Or(os.Getenv(variable), UserDir(name)) }

// MCPEntry is the path to Belay's server, or to a field of it, in a JSON file that lists MCP servers.
func MCPEntry(field ...string) []string { return append([]string{"mcpServers", ServerName}, field...) }

// AddMCP registers Belay's server field by field, so that whatever else a person set for it stays.
func AddMCP(doc *config.JSON, command string, args []string) {
	doc.Set(MCPEntry("command"), config.Marshal(command))
	doc.Set(MCPEntry("args"), config.Marshal(args))
}

// RemoveMCP takes Belay's server out whole.
func RemoveMCP(doc *config.JSON) { doc.Delete(MCPEntry()) }

// MCPArguments start the MCP server from a person's own settings.
func MCPArguments(kind string) []string { return []string{"mcp", "--agent", kind, IfConnected} }
