package shipper

import (
	"fmt"
	"os"
	"os/exec"

	"belay/internal/client/connection"
	"belay/internal/client/conversation"
)

// Start launches the connection's background process, unless it is running or
// has nowhere to send. The process outlives this one.
func Start(c *connection.Connection) error {
	if Running(c) || c.Usable() != nil {
		return nil // whoever needs the server is told why it is not usable
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	process := exec.Command(self, "ship", c.Program, c.Repo.Root) // no context may end it
	process.Dir = string(c.Home)                                  // so that it keeps no project folder in use
	// A runner ends all that bears its attempt's id.
	process.Env = append(process.Environ(), conversation.AttemptVariable+"=")
	process.SysProcAttr = detached()
	if err := process.Start(); err != nil {
		return fmt.Errorf("start the background process: %w", err)
	}
	go process.Wait() //nolint:errcheck // only reaps it, should this process live longer
	return nil
}
