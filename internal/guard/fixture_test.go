package guard_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"belay/internal/guard"
	"belay/internal/guard/host"
)

const (
	home    = "/home/dev"
	project = home + "/shop"
)

// fixture is testdata/home.txtar on a real disk with a real repository. The
// guard sees it at /home/dev, where it is not temporary.
type fixture struct {
	tb       testing.TB
	root     string
	disk     guard.Disk
	gitCalls int
}

func newFixture(tb testing.TB) *fixture {
	tb.Helper()
	f := &fixture{tb: tb, root: tb.TempDir(), disk: guard.LocalMachine("").Disk}
	archive, err := txtar.ParseFile("testdata/home.txtar")
	f.must(err)
	for _, file := range archive.Files {
		if !strings.HasPrefix(file.Name, "later/") {
			f.write("../"+file.Name, string(file.Data))
		}
	}
	for _, dir := range []string{"/etc", "/usr", "/tmp"} {
		f.must(os.Mkdir(f.root+dir, 0o755))
	}
	f.must(os.Symlink("../Documents", f.root+project+"/link-out"))
	f.must(os.Symlink(".claude/settings.json", f.root+project+"/settings-link"))
	f.git("init -qb main", "add -A", "commit -qm start", "checkout -qb topic")
	for _, file := range archive.Files {
		if name, ok := strings.CutPrefix(file.Name, "later/"); ok {
			f.write(name, string(file.Data))
		}
	}
	return f
}

func (f *fixture) must(err error) {
	f.tb.Helper()
	if err != nil {
		f.tb.Fatal(err)
	}
}

// write writes a file, counted from the project.
func (f *fixture) write(name, text string) {
	f.tb.Helper()
	name = filepath.Join(f.root, project, name)
	f.must(os.MkdirAll(filepath.Dir(name), 0o755))
	f.must(os.WriteFile(name, []byte(text), 0o755))
}

func (f *fixture) git(commands ...string) {
	f.tb.Helper()
	for _, command := range commands {
		git := exec.Command("git", strings.Fields("-c user.name=dev -c user.email=dev@example.com "+command)...)
		git.Dir, git.Env = f.root+project, []string{"HOME=" + f.root + home, "PATH=" + os.Getenv("PATH")}
		if out, err := git.CombinedOutput(); err != nil {
			f.tb.Fatalf("git %s: %v\n%s", command, err, out)
		}
	}
}

func (f *fixture) machine() guard.Machine {
	return guard.Machine{Project: project, Home: home, Client: "/usr/local/bin/belay-agent", Disk: f}
}

func (f *fixture) judge(profile guard.Profile, command string) guard.Decision {
	return guard.Judge(guard.Call{Kind: guard.Shell, Dir: project, Command: command}, profile, f.machine())
}

func (f *fixture) standard(command string) guard.Decision {
	return f.judge(guard.BuiltIn(guard.Standard), command)
}

func (f *fixture) Lstat(name string) (fs.FileInfo, error)     { return f.disk.Lstat(f.root + name) }
func (f *fixture) Readlink(name string) (string, error)       { return f.disk.Readlink(f.root + name) }
func (f *fixture) ReadDir(name string) ([]fs.DirEntry, error) { return f.disk.ReadDir(f.root + name) }

func (f *fixture) ReadFile(name string, limit int) ([]byte, error) {
	return f.disk.ReadFile(f.root+name, limit)
}

func (f *fixture) Unsaved(root string, entries []string) ([]host.Unsaved, error) {
	f.gitCalls++
	files, err := f.disk.Unsaved(f.root+root, entries)
	for i := range files {
		files[i].Path = strings.TrimPrefix(files[i].Path, f.root)
	}
	return files, err
}
