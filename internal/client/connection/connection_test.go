package connection_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"belay/internal/api"
	"belay/internal/client/connection"
	"belay/internal/client/files"
	"belay/internal/client/repo"
	"belay/internal/guard"
)

const address = "https://belay.example.com"

func grant(token string) connection.Grant {
	return connection.Grant{
		Credential: connection.Credential{URL: address, Token: token},
		Identity:   api.Identity{Agent: "builder", ProjectKey: "SHOP", Profile: guard.BuiltIn(guard.Strict)},
		FileOnly:   true,
	}
}

func connect(t *testing.T, home connection.Home, checkout repo.Repo, g connection.Grant) *connection.Connection {
	t.Helper()
	c, err := home.Connect("claude-code", checkout, g)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func scratch(t *testing.T) (connection.Home, repo.Repo) {
	return connection.Home(filepath.Join(t.TempDir(), ".belay")), repo.Find(t.TempDir())
}

// holding lists the files under home that hold text, and checks that all are private.
func holding(t *testing.T, home connection.Home, text string) (names []string) {
	err := fs.WalkDir(os.DirFS(string(home)), ".", func(name string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
		if strings.Contains(files.Text(home.Path(name)), text) {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestWhereTheTokenIsKept(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unused: the library's mock stands in")
	for name, test := range map[string]struct {
		failure           error
		fileOnly, keyring bool
	}{
		"secure storage":    {keyring: true},
		"none that works":   {failure: errors.New("no such service")},
		"a file on request": {fileOnly: true},
	} {
		keyring.MockInit()
		if test.failure != nil {
			keyring.MockInitWithError(test.failure)
		}
		home, checkout := scratch(t)
		g := grant("the-token")
		g.FileOnly = test.fileOnly
		c := connect(t, home, checkout, g)

		onDisk := holding(t, home, "the-token")
		if c.Keyring != test.keyring || c.Keyring != (len(onDisk) == 0) || !c.Keyring && (len(onDisk) != 1 || !strings.HasPrefix(onDisk[0], "credentials/")) {
			t.Errorf("%s: kept %s, and on disk in %v", name, c.TokenPlace(), onDisk)
		}
		if saved, err := c.Credential(); saved != g.Credential {
			t.Errorf("%s: got %+v and %v", name, saved, err)
		}
		if err := c.Disconnect(); err != nil || c.Current() {
			t.Fatalf("%s: still connected: %v", name, err)
		}
		if _, err := c.Credential(); err == nil {
			t.Errorf("%s: the token outlived the connection", name)
		}
	}
}

func TestANewToken(t *testing.T) {
	home, checkout := scratch(t)
	first := connect(t, home, checkout, grant("first-token"))
	client, _ := first.Dial()
	client.OnRevoked()
	if _, err := connect(t, home, checkout, grant("first-token")).Dial(); err == nil {
		t.Error("connecting again forgot the revocation")
	}

	second := connect(t, home, checkout, grant("second-token"))
	if second.Revoked() != nil || first.Current() || len(holding(t, home, "first-token")) > 0 {
		t.Error("the old token still counts")
	}
	if second.Spool() != first.Spool() {
		t.Error("the agent's undelivered log was left behind")
	}
	other := grant("third-token")
	other.Identity.ProjectKey = "BANK"
	if connect(t, home, checkout, other).Spool() == first.Spool() {
		t.Error("another project would get the log")
	}
}

func TestTheProjectFileNeverRedirectsTheToken(t *testing.T) {
	home, checkout := scratch(t)
	c := connect(t, home, checkout, grant("token"))
	for text, usable := range map[string]bool{
		"": true,
		`{"url":"HTTPS://belay.example.com/","project":"shop"}`: true,
		`{"url":"https://other.example.com","project":"SHOP"}`:  false,
		`{"url":"http://belay.example.com"}`:                    false,
		`{"url":"` + address + `","project":"BANK"}`:            false,
	} {
		if err := files.Put(filepath.Join(checkout.Root, connection.ProjectFileName), text); err != nil {
			t.Fatal(err)
		}
		if _, err := c.Dial(); (err == nil) != usable || err != nil && !strings.Contains(err.Error(), "belay-agent init") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestFind(t *testing.T) {
	home, checkout := scratch(t)
	nested := filepath.Join(checkout.Root, "vendor", "lib")
	if err := files.Put(filepath.Join(nested, ".git", "HEAD"), "ref: refs/heads/main\n"); err != nil {
		t.Fatal(err)
	}
	connect(t, home, checkout, grant("token"))
	if c, err := home.Find("claude-code", nested); err != nil || c.Repo != checkout {
		t.Errorf("a nested repository is not guarded: %v", err)
	}
	for program, dir := range map[string]string{"codex": checkout.Root, "claude-code": checkout.Root + "-copy"} {
		if _, err := home.Find(program, dir); !errors.Is(err, connection.ErrNone) {
			t.Errorf("%s in %s: got %v", program, dir, err)
		}
	}
	if err := files.Put(files.List(home.Path("repositories"))[0], "{"); err != nil {
		t.Fatal(err)
	}
	if _, err := home.Find("claude-code", nested); err == nil || errors.Is(err, connection.ErrNone) {
		t.Errorf("a damaged record passes for none: %v", err)
	}
}
