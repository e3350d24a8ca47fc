//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds every wait. It is long because it matters only on failure.
const patience = 2 * time.Minute

// eventually waits until check returns nil, and otherwise fails with its last error.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	eventuallyWithin(t, patience, check)
}

func eventuallyWithin(t *testing.T, limit time.Duration, check func() error) {
	t.Helper()
	giveUp, tick := time.After(limit), time.Tick(50*time.Millisecond)
	for err := check(); err != nil; err = check() {
		select {
		case <-tick:
		case <-giveUp:
			t.Fatalf("after %v: %v", limit, err)
		}
	}
}

// contains returns an error unless text holds all the parts.
func contains(text string, parts ...string) error {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return fmt.Errorf("no %q in:\n%s", part, text)
		}
	}
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a command to its end and returns its standard output.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

// wantFailure runs a command that must fail and say the words.
func wantFailure(t *testing.T, cmd *exec.Cmd, words ...string) {
	t.Helper()
	p := start(t, cmd)
	select {
	case <-p.exited:
	case <-time.After(2 * patience):
		t.Fatalf("%s is still running", cmd)
	}
	if p.err == nil {
		t.Fatalf("%s succeeded", cmd)
	}
	must(t, contains(p.output.String(), words...))
}

// process is a program that runs beside a test, and no longer than it.
type process struct {
	t      *testing.T
	cmd    *exec.Cmd
	output transcript
	exited chan struct{}
	err    error
}

func start(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	cmd.WaitDelay = time.Second // an orphan may hold the output open
	must(t, cmd.Start())
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.kill()
		if output := p.output.String(); t.Failed() {
			t.Logf("%s printed:\n%s", cmd, output[max(0, len(output)-4000):])
		}
	})
	return p
}

// wait fails the test unless the program ends well.
func (p *process) wait() {
	p.t.Helper()
	select {
	case <-p.exited:
		must(p.t, p.err)
	case <-time.After(patience):
		p.t.Fatalf("%s is still running", p.cmd)
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.exited
}

// transcript is output that can be read while it is written.
type transcript struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.String()
}
