package hook

import "syscall"

// detached keeps a process alive when the client ends the group of its hook.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
