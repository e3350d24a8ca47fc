// Package replica keeps a copy of the database elsewhere, by running Litestream.
// Litestream has a SQLite of its own, so it cannot share the server's process.
package replica

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"belay/db"
)

const program = "litestream"

// Config says where the replica is. With no URL there is none.
type Config struct {
	// URL is an address that Litestream knows, or a directory.
	URL string
	// Settings is the text of litestream.yml.
	Settings string
	// LogFormat is text or json.
	LogFormat string
}

// Replica is the copy of one database.
type Replica struct {
	config   Config
	database string
	// directory is the replica's, if it is a directory.
	directory string
	// scratch holds Litestream's settings and its socket.
	scratch string
	log     *slog.Logger
}

// Open checks the settings, and restores the database if dataDir has none.
// If it cannot tell whether the replica holds one, it fails.
func Open(ctx context.Context, config Config, dataDir string, log *slog.Logger) (*Replica, error) {
	if _, err := exec.LookPath(program); err != nil {
		return nil, errors.New(`a replica needs litestream on the PATH; run "go install tool" in Belay's source, or use the container`)
	}
	database, err := db.Path(dataDir)
	if err != nil {
		return nil, err
	}
	r := &Replica{config: config, database: database, log: log}
	if path := strings.TrimPrefix(config.URL, "file://"); !strings.Contains(path, "://") {
		if r.directory, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		r.config.URL = ""
	}
	if r.scratch, err = os.MkdirTemp("", "belay-"); err != nil {
		return nil, err
	}
	if err := r.prepare(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Restore is Open for a command that does not go on to replicate. With no replica it does nothing.
func Restore(ctx context.Context, config Config, dataDir string, log *slog.Logger) error {
	if config.URL == "" {
		return nil
	}
	r, err := Open(ctx, config, dataDir, log)
	if err != nil {
		return err
	}
	return r.Close()
}

// Close removes what Open left in the temporary directory.
func (r *Replica) Close() error { return os.RemoveAll(r.scratch) }

func (r *Replica) settings() string { return filepath.Join(r.scratch, "litestream.yml") }
func (r *Replica) socket() string   { return filepath.Join(r.scratch, "socket") }

func (r *Replica) prepare(ctx context.Context) error {
	if err := os.WriteFile(r.settings(), []byte(r.config.Settings), 0o600); err != nil {
		return err
	}
	// To Litestream, a disk that is not mounted looks like a replica with nothing in it.
	if r.directory != "" {
		if err := os.Mkdir(r.directory, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("the replica cannot be reached; check --replica-url, and that its disk is mounted: %w", err)
		}
	}
	// `belay setup` may start at the same moment as the server.
	lock := flock.New(r.database + ".restore-lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if r.hasDatabase() {
		if err := r.do(ctx, "databases"); err != nil {
			return fmt.Errorf("--replica-url must be like s3://bucket/path, or a directory: %w", err)
		}
		return nil
	}
	r.log.Info("there is no database here, so looking for one in the replica")
	if err := r.do(ctx, "restore", "-if-replica-exists", "-integrity-check", "quick", r.database); err != nil {
		return fmt.Errorf("the replica cannot be read, and Belay will not start empty in its place; check --replica-url and its credentials: %w", err)
	}
	if !r.hasDatabase() {
		r.log.Warn("the replica was reached and holds no backup, so this Belay starts empty; if it should not, stop it, check BELAY_REPLICA_URL and empty the data directory")
		return nil
	}
	r.log.Info("restored the database from the replica")
	return os.Chmod(r.database, 0o600)
}

func (r *Replica) hasDatabase() bool {
	info, err := os.Stat(r.database)
	return err == nil && info.Size() > 0
}

func (r *Replica) do(ctx context.Context, verb string, args ...string) error {
	if output, err := r.command(ctx, verb, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w: %s", program, verb, err, strings.TrimSpace(string(output)))
	}
	return nil
}

// command prepares Litestream. When ctx ends it is asked to stop, and soon after made to.
func (r *Replica) command(ctx context.Context, verb string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, append([]string{verb, "-config", r.settings()}, args...)...)
	cmd.Env = os.Environ()
	for name, value := range map[string]string{
		"BELAY_DATABASE": r.database, "BELAY_REPLICA_URL": r.config.URL, "BELAY_REPLICA_PATH": r.directory,
		"BELAY_REPLICA_SOCKET": r.socket(), "BELAY_LOG_FORMAT": r.config.LogFormat,
	} {
		// The value lands between YAML's single quotes.
		cmd.Env = append(cmd.Env, name+"="+strings.ReplaceAll(value, "'", "''"))
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 300 * time.Millisecond
	cmd.SysProcAttr = tiedToServer()
	return cmd
}
