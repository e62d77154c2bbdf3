//go:build unix && !linux

package host

import "syscall"

// attributes gives the child a process group, which is killed as a whole.
func attributes(Origin) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
