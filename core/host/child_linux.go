package host

import "syscall"

// attributes gives the child a process group, which is killed as a whole. A third party's adapter
// may not notice that its standard input has closed, so the kernel ends it when kit dies.
func attributes(origin Origin) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if origin != BuiltIn {
		attributes.Pdeathsig = syscall.SIGKILL
	}
	return attributes
}
