//go:build unix

package host

import (
	"strconv"
	"syscall"
	"testing"
)

func TestCloseEndsStoppedAdaptersAndTheirChildren(t *testing.T) {
	h, _ := setup(t, "spawns", "deaf")
	result, err := project(t, h, "spawns")
	check(t, err)
	grandchild, err := strconv.Atoi(string(result.Files[0].Data))
	check(t, err)
	deaf, stopped := open(t, h, "deaf").process.child.cmd.Process, open(t, h, "good").process.child.cmd.Process
	check(t, stopped.Signal(syscall.SIGSTOP))

	h.Close()
	for _, pid := range []int{grandchild, deaf.Pid, stopped.Pid} {
		wantEnded(t, pid)
	}
	_, err = h.Open(t.Context(), "good")
	wantError(t, err, "shutting down")
}
