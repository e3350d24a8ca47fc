package host

import (
	"path"
	"runtime"
	"strings"
)

// Abs returns name in the guard's spelling, counted from dir if it is relative.
// It leaves ".." in place, because what that means depends on symbolic links.
func Abs(dir, name string) string {
	if hasDrive(name) {
		name = "/" + strings.ToLower(name[:1]) + strings.ReplaceAll(name[2:], `\`, "/")
	} else if runtime.GOOS == "windows" {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	if path.IsAbs(name) {
		return name
	}
	return dir + "/" + name
}

// IsAbs reports whether name means the same in every directory.
func IsAbs(name string) bool { return path.IsAbs(name) || hasDrive(name) }

func hasDrive(name string) bool {
	return len(name) >= 3 && name[1] == ':' && (name[2] == '/' || name[2] == '\\') &&
		'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
}

// Native undoes Abs's spelling of a drive.
func Native(name string) string {
	if runtime.GOOS == "windows" && (len(name) == 2 || len(name) > 2 && name[2] == '/') {
		return name[1:2] + ":/" + name[min(3, len(name)):]
	}
	return name
}

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && dir != "" && (rest == "" || rest[0] == '/' || dir == "/")
}
