package connection

import "runtime/debug"

// Version returns the version of this program, as the Go toolchain stamped it.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
