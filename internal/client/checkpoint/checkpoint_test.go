package checkpoint_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"belay/internal/client/checkpoint"
	"belay/internal/client/files"
)

type bench struct {
	t     *testing.T
	store checkpoint.Store
	root  string
	calls int
}

func newBench(t *testing.T) *bench {
	return &bench{t: t, store: checkpoint.Store(filepath.Join(t.TempDir(), "checkpoints")), root: t.TempDir()}
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.root, name) }

// call changes a file as an agent's call does.
func (b *bench) call(name string, change func(path string) error) {
	b.t.Helper()
	b.calls++
	id := fmt.Sprintf("%04d", b.calls)
	b.must(b.store.Save(id, checkpoint.Checkpoint{Repository: "shop", Root: b.root}, []string{b.path(name)}))
	b.must(change(b.path(name)))
	b.must(b.store.Seal(id))
}

func writing(text string) func(string) error {
	return func(path string) error { return files.Put(path, text) }
}

func (b *bench) plan() []checkpoint.Step {
	b.t.Helper()
	steps, err := checkpoint.Plan(b.store.Of("shop"))
	b.must(err)
	return steps
}

func TestARewindRestoresTheAgentsFilesAndNeverAPersons(t *testing.T) {
	for seed := range uint64(20) {
		b, random := newBench(t), rand.New(rand.NewPCG(seed, 0))
		// want is what each file must hold afterwards, once the agent has touched it.
		want, byPerson := map[string]string{}, map[string]bool{}
		for step := range 12 {
			name, text := fmt.Sprint("dir/", random.IntN(4)), fmt.Sprint("text ", step)
			_, isTouched := want[name]
			if random.IntN(4) == 0 {
				b.must(files.Put(b.path(name), text))
				byPerson[name] = isTouched
				continue
			}
			if !isTouched {
				want[name] = files.Text(b.path(name))
			}
			b.call(name, [...]func(string) error{writing(text), writing(text), files.Remove}[random.IntN(3)])
		}
		for name := range want {
			if byPerson[name] {
				want[name] = files.Text(b.path(name))
			}
		}
		for _, step := range b.plan() {
			b.must(step.Apply())
		}
		for name, text := range want {
			if got := files.Text(b.path(name)); got != text {
				t.Errorf("seed %d: %s holds %q, want %q", seed, name, got, text)
			}
		}
	}
}

func TestModesAndLinksComeBack(t *testing.T) {
	b := newBench(t)
	b.must(files.Replace(b.path("bin/run"), []byte("#!/bin/sh"), 0o755))
	b.must(os.Symlink("bin/run", b.path("link")))
	b.call("link", os.Remove)
	b.call("bin/run", func(string) error { return os.RemoveAll(b.path("bin")) })
	for _, step := range b.plan() {
		b.must(step.Apply())
	}
	info, err := os.Stat(b.path("link"))
	b.must(err)
	if target, _ := os.Readlink(b.path("link")); target != "bin/run" || info.Mode().Perm() != 0o755 {
		t.Errorf("the link leads to %q, with the mode %v", target, info.Mode())
	}
}

func TestAStepRefusesALateChangeAndADamagedCopy(t *testing.T) {
	for phrase, spoil := range map[string]func(checkpoint.Step) string{
		"changed a moment ago": func(s checkpoint.Step) string { return s.Path },
		"is damaged":           func(s checkpoint.Step) string { return s.Copy },
	} {
		b := newBench(t)
		b.must(files.Put(b.path("a"), "before"))
		b.call("a", writing("after"))
		step := b.plan()[0]
		b.must(files.Put(spoil(step), "spoilt"))
		held := files.Text(step.Path)
		if err := step.Apply(); err == nil || !strings.Contains(err.Error(), phrase) || files.Text(step.Path) != held {
			t.Errorf("want %q and the file as it was, got %v", phrase, err)
		}
	}
}

func TestAHugeFileIsNamedButNotCopied(t *testing.T) {
	b := newBench(t)
	b.must(files.Put(b.path("dump"), ""))
	b.must(os.Truncate(b.path("dump"), 60<<20))
	b.call("dump", os.Remove)
	if steps := b.plan(); len(steps) != 1 || steps[0].Action != checkpoint.NoCopy {
		t.Errorf("the plan is %+v", steps)
	}
}

func TestTheOldestCheckpointsGoFirst(t *testing.T) {
	b := newBench(t)
	for i := range 6 {
		b.call("a", writing(strings.Repeat(fmt.Sprint(i), 10_000)))
	}
	for _, sweep := range []struct {
		bounds checkpoint.Bounds
		after  time.Duration
		left   int
	}{
		{checkpoint.Usual, 13 * 24 * time.Hour, 6},
		{checkpoint.Bounds{Age: time.Hour, Bytes: 1 << 20, Count: 4}, 0, 4},
		{checkpoint.Bounds{Age: time.Hour, Bytes: 25_000, Count: 4}, 0, 2},
		{checkpoint.Usual, 15 * 24 * time.Hour, 0},
	} {
		b.store.Sweep(sweep.bounds, time.Now().Add(sweep.after))
		left := b.store.Of("shop")
		if len(left) != sweep.left || sweep.left > 0 && files.Text(left[sweep.left-1].Files[0].Copy)[0] != '4' {
			t.Errorf("%+v left %d", sweep, len(left))
		}
	}
}
