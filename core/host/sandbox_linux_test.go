//go:build amd64 || arm64

package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

func init() { roles["sandboxed"] = openInSandbox }

// openInSandbox denies itself and its children one system call, as an agent's sandbox would.
func openInSandbox() {
	denied, _ := strconv.Atoi(os.Args[1])
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: uint32(denied), Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC,
		uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		fmt.Print("no seccomp")
		return
	}
	h := New(Options{Self: []string{os.Args[0], "serve"}, Builtins: []string{"good"}})
	defer h.Close()
	if _, err := h.Open(context.Background(), "good"); !errors.Is(err, ErrSandboxed) {
		fmt.Print("got ", err)
	}
}

func TestSandboxIsRecognised(t *testing.T) {
	setup(t)
	for _, denied := range []int{unix.SYS_SOCKET, unix.SYS_BIND, unix.SYS_CONNECT} {
		output, err := exec.Command(self(t), strconv.Itoa(denied), "sandboxed").CombinedOutput()
		if string(output) == "no seccomp" {
			t.Skip("this kernel has no seccomp")
		}
		if err != nil || len(output) > 0 {
			t.Errorf("without system call %d: %v %s", denied, err, output)
		}
	}
}
