// Package version names the build of either program.
package version

import "runtime/debug"

// String returns the version of this program, as the Go toolchain stamped it.
func String() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
