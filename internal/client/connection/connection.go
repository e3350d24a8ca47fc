package connection

import (
	"context"
	"errors"
	"fmt"
	"os"

	"belay/internal/api"
	"belay/internal/client/files"
	"belay/internal/client/remote"
	"belay/internal/client/repo"
	"belay/internal/client/spool"
	"belay/internal/version"
)

// The files in a connection's directory.
const (
	identityFile  = "identity.json"
	authorityFile = "ca.pem"
	revokedFile   = "revoked"
)

// Record is what init decided. Nothing else writes it.
type Record struct {
	Program string `json:"program"`
	URL     string `json:"url"`
	Project string `json:"project"`
	// ID changes with the token, so that what is remembered about an old token
	// never applies to a new one.
	ID string `json:"id"`
	// SpoolID stays when the same agent gets a new token, which then delivers
	// what the old one could not. No other agent or server ever gets that log.
	SpoolID string `json:"spool_id"`
	// Keyring is true when the token is in the system's secure storage.
	Keyring bool `json:"keyring,omitempty"`
}

// Connection ties one agent program in one repository to an agent on a server.
type Connection struct {
	Record
	Home Home
	// Repo is the checkout through which the connection was found.
	Repo repo.Repo
}

// Path returns the path of a file in the connection's own directory.
func (c *Connection) Path(name string) string { return c.Home.Path("agents", files.Name(c.ID), name) }

// Spool returns the queue of events that the server does not have yet.
func (c *Connection) Spool() spool.Spool {
	return spool.At(c.Home.Path("spool", files.Name(c.SpoolID)))
}

// Authority returns the PEM certificates of the server's private authority, if any.
func (c *Connection) Authority() string { return files.Text(c.Path(authorityFile)) }

// Current reports whether init has not replaced the connection, nor uninstall removed it.
func (c *Connection) Current() bool {
	now, err := c.Home.Open(c.Program, c.Repo)
	return err == nil && now.Record == c.Record
}

// Identity returns the agent's identity and profile as last received.
func (c *Connection) Identity() (api.Identity, error) {
	identity, err := files.Load[api.Identity](c.Path(identityFile))
	if err != nil || identity.Profile.Level == "" {
		return identity, errors.New("this repository is connected, but its trust profile is not on this machine; run belay-agent init")
	}
	return identity, nil
}

// SaveIdentity keeps an identity for the hook to judge by.
func (c *Connection) SaveIdentity(identity api.Identity) error {
	if identity.Profile.Level == "" {
		return fmt.Errorf("%s sent no trust profile", c.URL)
	}
	return files.Save(c.Path(identityFile), identity)
}

// Refresh tells the server that the agent is here, and keeps the identity that it sends.
func (c *Connection) Refresh(ctx context.Context) error {
	client, err := c.Dial()
	if err != nil {
		return err
	}
	identity, err := client.Hello(ctx, api.Hello{Program: c.Program, Version: version.String()})
	if err != nil {
		return err
	}
	return c.SaveIdentity(identity)
}

// Revoked returns an error once the server has said that the token was revoked.
func (c *Connection) Revoked() error {
	if !files.Exists(c.Path(revokedFile)) {
		return nil
	}
	return remote.ErrRevoked
}

// Usable returns why nothing may be sent to the server, or nil.
func (c *Connection) Usable() error {
	if err := c.Revoked(); err != nil {
		return err
	}
	return c.checkProjectFile()
}

// Dial returns a client for the address that the token was saved with.
func (c *Connection) Dial() (*remote.Client, error) {
	if err := c.Usable(); err != nil {
		return nil, err
	}
	saved, err := c.Credential()
	if err != nil {
		return nil, err
	}
	client, err := remote.New(saved.URL, saved.Token, c.Authority())
	if err != nil {
		return nil, err
	}
	// If this cannot be written, the next request meets the revocation again.
	client.OnRevoked = func() { _ = files.Put(c.Path(revokedFile), "") }
	return client, nil
}

// Grant is what a new connection is made from.
type Grant struct {
	Credential
	Identity  api.Identity
	Authority string
	// FileOnly keeps the token out of the system's secure storage.
	FileOnly bool
}

// Connect records a connection, in place of any that the program had there.
func (h Home) Connect(program string, checkout repo.Repo, grant Grant) (*Connection, error) {
	key, err := h.FingerprintKey()
	if err != nil {
		return nil, err
	}
	who := grant.Identity
	c := &Connection{Home: h, Repo: checkout, Record: Record{
		Program: program,
		URL:     grant.URL,
		Project: who.ProjectKey,
		ID:      files.Name(string(key), program, checkout.ID, grant.URL, grant.Token, grant.Authority),
		SpoolID: files.Name(program, checkout.ID, grant.URL, who.ProjectKey, who.Owner, who.Agent),
	}}
	old, _ := h.Open(program, checkout) // a damaged record is replaced like a missing one
	if old != nil && old.ID == c.ID {
		c.SpoolID = old.SpoolID
	}
	if err := c.saveCredential(grant); err != nil {
		return nil, err
	}
	if err := errors.Join(c.SaveIdentity(who), files.Put(c.Path(authorityFile), grant.Authority)); err != nil {
		return nil, err
	}
	if err := files.Save(h.recordPath(program, checkout), c.Record); err != nil {
		return nil, err
	}
	switch {
	case old == nil:
	case old.ID != c.ID:
		err = old.discard()
	case old.Keyring != c.Keyring:
		err = old.deleteCredential()
	}
	return c, err
}

// Disconnect forgets the connection and its token. Undelivered events stay.
func (c *Connection) Disconnect() error {
	return errors.Join(c.Home.Forget(c.Program, c.Repo), c.discard())
}

// Forget removes the record of a connection, readable or not.
func (h Home) Forget(program string, checkout repo.Repo) error {
	return files.Remove(h.recordPath(program, checkout))
}

func (c *Connection) discard() error {
	// Windows keeps the lock of a background process that has not ended yet.
	_ = os.RemoveAll(c.Path(""))
	return c.deleteCredential()
}
