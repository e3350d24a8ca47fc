package redact

import (
	"path"
	"strings"
)

// runner describes a program that runs what its arguments say.
type runner struct {
	// operands counts the plain words up to and including the program it runs.
	operands int
	// evaluations is 1 for a shell, and 2 for a language whose quoting is not the shell's.
	evaluations int
	// takesFile is set where a plain first argument is a script on disk, so
	// that the arguments after it are only data.
	takesFile bool
}

func runnerOf(word string) runner {
	switch strings.TrimRight(strings.TrimSuffix(path.Base(word), ".exe"), "0123456789.") {
	case "sudo", "doas", "nohup", "nice", "ionice", "time", "exec", "command", "builtin", "setsid", "stdbuf", "strace",
		"busybox", "npx", "-exec", "-execdir", "-ok", "if", "then", "else", "elif", "while", "until", "do", "!", "{":
		return runner{operands: 1}
	case "timeout", "chroot", "taskset", "chrt":
		return runner{operands: 2}
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "source", "env":
		return runner{operands: 1, evaluations: 1, takesFile: true}
	case "eval", "xargs", "watch", "trap", "alias", "script":
		return runner{operands: 1, evaluations: 1}
	case "ssh", "su", "runuser", "flock", "parallel", "tmux", "screen":
		return runner{operands: 2, evaluations: 1}
	case "python", "node", "deno", "bun", "perl", "ruby", "php", "lua", "fish":
		return runner{evaluations: 2, takesFile: true}
	case "awk", "pwsh", "powershell", "cmd", "osascript":
		return runner{evaluations: 2}
	}
	return runner{}
}

// startsWithFile reports whether arguments start with a file or a Python module.
func startsWithFile(arguments string) bool {
	first := strings.TrimPrefix(arguments, " ")
	return strings.HasPrefix(first, "-m ") ||
		first != arguments && (isAlnum(at(first, 0)) || at(first, 0) == '.') && !strings.Contains(sample(first), "dev/")
}
