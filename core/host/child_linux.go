package host

import "syscall"

// attributes gives the child a process group, which is killed as a whole. A
// foreign one may not watch its lifeline, so the kernel ends it when kit dies.
func attributes(foreign bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if foreign {
		attributes.Pdeathsig = syscall.SIGKILL
	}
	return attributes
}
