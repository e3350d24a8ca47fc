package guard

import "belay/internal/guard/host"

// Machine holds the facts about where a call runs. Only Project and Home are
// needed; without a Disk, the guard goes by the names of files alone.
type Machine = host.Machine

// Disk answers the guard's questions about files.
type Disk = host.Disk

// LocalMachine describes the machine that this process runs on. It touches the
// disk only when a call needs it.
func LocalMachine(projectRoot string) Machine { return host.Local(projectRoot) }

// RepositoryRoot returns the nearest directory, from dir upwards, that is the
// root of a git repository or of a linked worktree. It does not run git.
func RepositoryRoot(dir string) (root string, found bool) { return host.RepositoryRoot(dir) }
