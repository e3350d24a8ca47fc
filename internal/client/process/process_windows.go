package process

import (
	"os/exec"
	"strconv"
	"syscall"
)

const shell, shellFlag = "cmd", "/c"

func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func terminate(pid int) error {
	return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(pid)).Run() // it runs because a context has ended
}

// EndLeftovers does nothing: Windows forgets the children of a program that has exited.
func EndLeftovers(*exec.Cmd, string) {}
