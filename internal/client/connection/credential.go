package connection

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/zalando/go-keyring"

	"belay/internal/client/files"
)

const (
	keyringService = "belay-agent"
	// A locked keyring waits for a person, who may not be there.
	keyringTimeout = 10 * time.Second
)

// Credential is a token with the only address that it may be sent to.
type Credential struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// TokenPlace says, for people, where the token is kept.
func (c *Connection) TokenPlace() string {
	if c.Keyring {
		return "in the system's secure storage"
	}
	return "in a file that only you can read, " + c.credentialPath()
}

// Credential returns the saved token.
func (c *Connection) Credential() (Credential, error) {
	saved, err := c.loadCredential()
	if err != nil {
		return saved, fmt.Errorf("the agent's token cannot be read (%w); run belay-agent init", err)
	}
	return saved, nil
}

func (c *Connection) loadCredential() (saved Credential, err error) {
	if !c.Keyring {
		return files.Load[Credential](c.credentialPath())
	}
	text, err := inKeyring(func() (string, error) { return keyring.Get(keyringService, c.ID) })
	if err != nil {
		return saved, err
	}
	err = json.Unmarshal([]byte(text), &saved)
	return saved, err
}

func (c *Connection) saveCredential(grant Grant) error {
	if !grant.FileOnly && mayHaveKeyring() {
		text, err := json.Marshal(grant.Credential)
		if err != nil {
			return err
		}
		_, err = inKeyring(func() (string, error) { return "", keyring.Set(keyringService, c.ID, string(text)) })
		if c.Keyring = err == nil; c.Keyring {
			return nil
		}
	}
	return files.Save(c.credentialPath(), grant.Credential)
}

func (c *Connection) deleteCredential() error {
	if !c.Keyring {
		return files.Remove(c.credentialPath())
	}
	_, err := inKeyring(func() (string, error) { return "", keyring.Delete(keyringService, c.ID) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return fmt.Errorf("remove the token from the system's secure storage: %w", err)
	}
	return nil
}

func (c *Connection) credentialPath() string {
	return c.Home.Path("credentials", files.Name(c.ID)+".json")
}

// mayHaveKeyring keeps the library from launching a session bus where there is none.
func mayHaveKeyring() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != ""
}

func inKeyring(operation func() (string, error)) (string, error) {
	type result struct {
		text string
		err  error
	}
	done := make(chan result, 1)
	go func() {
		text, err := operation()
		done <- result{text, err}
	}()
	select {
	case r := <-done:
		return r.text, r.err
	case <-time.After(keyringTimeout):
		return "", errors.New("the system's secure storage does not answer, and may be locked")
	}
}
