//go:build unix

package host

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

const (
	overTCP    = false
	listenRule = "a socket in $PLUGIN_UNIX_SOCKET_DIR"
)

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// socketParent returns a folder whose path leaves room for a socket's: the limit is 104 bytes on macOS.
func socketParent() string {
	const longest, writable = 60, 2
	dir := filepath.Clean(os.TempDir())
	if len(dir) <= longest && filepath.IsAbs(dir) && syscall.Access(dir, writable) == nil {
		return dir
	}
	return "/tmp"
}

// sandboxed reports whether this process is forbidden to make or to reach a socket.
func sandboxed() bool {
	err := trySocket()
	return errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func trySocket() error {
	dir, err := os.MkdirTemp(socketParent(), "kit")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	if err != nil {
		return err
	}
	defer listener.Close()
	conn, err := net.Dial("unix", listener.Addr().String())
	if err != nil {
		return err
	}
	return conn.Close()
}
