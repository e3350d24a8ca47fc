package host

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Local describes the machine that this process runs on. It touches the disk
// only when a call needs it.
func Local(project string) Machine {
	// Where either is unknown, the rules that go by a file's name still hold.
	home, _ := os.UserHomeDir()
	client, _ := os.Executable()
	return Machine{
		Project: project,
		Home:    home,
		Temp:    []string{os.TempDir()},
		Client:  client,
		Getenv:  os.Getenv,
		Disk:    localDisk{},
	}
}

// RepositoryRoot returns the nearest directory, from dir upwards, that is the
// root of a git repository or of a linked worktree. It does not run git.
func RepositoryRoot(dir string) (root string, found bool) {
	for dir = filepath.Clean(dir); ; dir = filepath.Dir(dir) {
		if marksRepository(filepath.Join(dir, ".git")) {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// marksRepository passes over a .git folder that has no HEAD, as git does.
// Sandboxes leave empty ones behind, in /tmp too.
func marksRepository(dotGit string) bool {
	info, err := os.Lstat(dotGit)
	if err == nil && info.IsDir() {
		_, err = os.Lstat(filepath.Join(dotGit, "HEAD"))
	}
	return err == nil
}

type localDisk struct{}

func (localDisk) Lstat(path string) (fs.FileInfo, error)     { return os.Lstat(Native(path)) }
func (localDisk) Readlink(path string) (string, error)       { return os.Readlink(Native(path)) }
func (localDisk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(Native(path)) }

func (localDisk) ReadFile(path string, limit int) ([]byte, error) {
	// Opening a named pipe or a device could wait for ever.
	info, err := os.Stat(Native(path))
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrInvalid}
	}
	file, err := os.Open(Native(path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(limit)))
}
