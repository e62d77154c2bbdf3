package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// The keys that end the input, and that interrupt a program.
const ctrlD, ctrlC = "\x04", "\x03"

// terminal is a run of kit on a pseudo-terminal. A script's ttyin types everything before the program starts.
// Here a test waits for each question, as it must before it types Ctrl-C.
type terminal struct {
	t   *testing.T
	cmd *exec.Cmd
	// user is the user's end of the terminal, and unread is what kit has printed that no call has returned yet.
	user   *os.File
	unread string
	// fd is user's descriptor, and modes are the terminal's settings before kit started.
	fd    int
	modes unix.Termios
}

func (m machine) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// onTerminal starts kit with a new terminal for all three of its streams. That terminal's cursor cannot move.
func (m machine) onTerminal(args ...string) *terminal {
	return m.startOnTerminal(m.command(args...), "TERM=dumb")
}

// onScreen is onTerminal with a terminal on which kit can draw.
func (m machine) onScreen(args ...string) *terminal {
	return m.startOnTerminal(m.command(args...), "TERM=xterm", "NO_COLOR=1")
}

func (m machine) startOnTerminal(cmd *exec.Cmd, env ...string) *terminal {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	m.check(err)
	user := os.NewFile(uintptr(fd), "terminal")
	m.t.Cleanup(func() { user.Close() })
	// A question that never comes fails the test, and does not hang it.
	m.check(user.SetReadDeadline(time.Now().Add(time.Minute)))
	m.check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	m.check(err)
	device, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	m.check(err)
	defer device.Close()

	modes, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	m.check(err)
	// Ctrl-C would otherwise discard what kit prints at that moment.
	modes.Lflag |= unix.NOFLSH
	m.check(unix.IoctlSetTermios(fd, unix.TCSETS, modes))
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = device, device, device
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	m.check(cmd.Start())
	m.t.Cleanup(func() { _ = cmd.Process.Kill() }) // kit has ended, unless the test failed
	return &terminal{t: m.t, cmd: cmd, user: user, fd: fd, modes: *modes}
}

func (term *terminal) read() error {
	buffer := make([]byte, 4096)
	n, err := term.user.Read(buffer)
	term.unread += strings.ReplaceAll(string(buffer[:n]), "\r", "")
	return err
}

// answer waits for a question, and types the keys. It returns what kit printed before the question.
func (term *terminal) answer(question, keys string) (shown string) {
	term.t.Helper()
	for !strings.Contains(term.unread, question) {
		if err := term.read(); err != nil {
			term.t.Fatalf("kit did not ask %q (%v). It printed:\n%s", question, err, term.unread)
		}
	}
	shown, term.unread, _ = strings.Cut(term.unread, question)
	if _, err := term.user.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
	return shown
}

// wantEnd waits for kit to end, and checks its exit status, the rest of what it printed, and the terminal's modes.
func (term *terminal) wantEnd(status int, phrase string) {
	term.t.Helper()
	// Reading fails once no process has the terminal open.
	var err error
	for err == nil {
		err = term.read()
	}
	if os.IsTimeout(err) {
		term.t.Fatalf("kit did not end. It printed:\n%s", term.unread)
	}
	_ = term.cmd.Wait() // the status is checked below
	if modes, err := unix.IoctlGetTermios(term.fd, unix.TCGETS); err != nil || *modes != term.modes {
		term.t.Errorf("the terminal's modes are %v (%v), and were %v", modes, err, term.modes)
	}
	if got := term.cmd.ProcessState.ExitCode(); got != status || !strings.Contains(term.unread, phrase) {
		term.t.Errorf("exit status %d, want %d and %q:\n%s", got, status, phrase, term.unread)
	}
}
