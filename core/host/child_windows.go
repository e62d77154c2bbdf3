package host

import (
	"errors"
	"net"
	"os"
	"syscall"
)

// Any local user can reach a TCP port, so both ends prove themselves with TLS.
const (
	overTCP    = true
	listenRule = "a port of 127.0.0.1"
)

func attributes(Origin) *syscall.SysProcAttr { return &syscall.SysProcAttr{HideWindow: true} }

func killGroup(leader *os.Process) { _ = leader.Kill() }

func socketParent() string { return os.TempDir() }

// sandboxed reports whether this process is forbidden to make a socket.
func sandboxed() bool {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		listener.Close()
	}
	return errors.Is(err, syscall.WSAEACCES)
}
