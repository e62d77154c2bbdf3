//go:build unix

package proc

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

const shellPath = "/bin/sh"

func command(ctx context.Context, c Command) (*exec.Cmd, error) {
	argv := c.Argv
	if len(argv) == 0 {
		argv = []string{shellPath, "-c", c.Shell}
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	// In a session of its own, a command that asks the terminal for input fails at once.
	// With only a process group of its own, it would be suspended.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, nil
}

// group is a command with all that it starts.
type group struct{ id int }

func groupOf(leader *os.Process) group { return group{leader.Pid} }

func (group) close() {}

func (g group) terminate() { _ = syscall.Kill(-g.id, syscall.SIGTERM) }

func (g group) kill() { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

// tether starts a watcher that kills the group when its input closes without a line, as it does when kit dies.
func (g group) tether() (release func()) {
	watcher := exec.Command(shellPath, "-c", `read -r line || kill -s KILL -- "-$0"`, strconv.Itoa(g.id))
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := watcher.StdinPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return func() {}
	}
	return func() {
		_, _ = lifeline.Write([]byte("\n"))
		_ = watcher.Wait()
	}
}

// stopReading ends the copying from a pipe. If something still holds the pipe, such as a server that the
// command has started, cat takes over the reading, since that server's next write would otherwise kill it.
func stopReading(pipe *os.File, copied <-chan error) {
	_ = pipe.SetReadDeadline(time.Now().Add(grace)) // a pipe always takes one
	if err := <-copied; err == nil {
		return
	}
	drain := exec.Command(shellPath, "-c", "command -p cat")
	drain.Stdin = pipe
	drain.Dir = "/"
	drain.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := drain.Start(); err == nil {
		go func() { _ = drain.Wait() }()
	}
}

func status(state *os.ProcessState) int {
	if wait, ok := state.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return signalled + int(wait.Signal())
	}
	return state.ExitCode()
}
