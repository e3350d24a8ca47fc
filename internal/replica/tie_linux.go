package replica

import "syscall"

// tiedToServer keeps Ctrl-C from ending Litestream before the last copy, and
// ends it if the server is killed.
func tiedToServer() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
