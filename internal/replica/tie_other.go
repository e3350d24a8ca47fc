//go:build !linux

package replica

import "syscall"

// tiedToServer is nil, since only Linux can end a child with its parent.
func tiedToServer() *syscall.SysProcAttr { return nil }
