// Package proc runs other people's commands, and ends them together with all that they started.
package proc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// grace is how long a command has to clean up when it is told to end, and how
// long its output is awaited when something that it left behind holds the pipes.
const grace = 500 * time.Millisecond

// The statuses by which a shell says that it could not start a program.
const (
	NotExecutable = 126
	NotFound      = 127
)

// signalled is what a shell adds to the number of the signal that ended a program.
const signalled = 128

// Command is a program with its arguments, or else a line for the shell.
type Command struct {
	Argv  []string
	Shell string
	Dir   string
	// Env has NAME=VALUE entries, which are added to kit's own environment.
	Env []string
	// Unset names variables of kit's own environment that the command does not get.
	Unset          []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Output gets both streams in the order of their writing, in place of Stdout and Stderr.
	// A program that the command leaves running can go on writing, which is then discarded.
	Output io.Writer
	// Timeout ends the command, unless it is zero.
	Timeout time.Duration
	// Tether also ends the command if kit is killed outright. It costs one more process.
	Tether bool
}

// Result is how a command ended.
type Result struct {
	// Status is the exit status. After a signal it is 128 plus the signal's number, as in a shell.
	Status   int
	TimedOut bool
	Took     time.Duration
}

// DidNotStart reports whether the status says that a program is missing, or cannot be run.
func (r Result) DidNotStart() bool {
	const notFoundByCmd = 9009
	return r.Status == NotFound || r.Status == NotExecutable || r.Status == notFoundByCmd
}

// OK reports whether the command ran to its end and succeeded.
func (r Result) OK() bool { return r.Status == 0 && !r.TimedOut }

// Stopped reports whether a signal from outside ended the command. Its status then says nothing about its work.
// A crash does not count.
func (r Result) Stopped() bool {
	fromOutside := []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}
	return slices.Contains(fromOutside, syscall.Signal(r.Status-signalled))
}

// Run runs a command and waits for it. A failure or a time-out is a result. The
// error is the context's if that ended the command, or says why it could not
// start; the status is then [NotFound] or [NotExecutable].
func Run(ctx context.Context, c Command) (Result, error) {
	limited := ctx
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	if c.Output != nil {
		pipe, finish, err := pipeTo(c.Output)
		if err != nil {
			return Result{Status: NotExecutable}, err
		}
		defer finish()
		c.Stdout, c.Stderr = pipe, pipe
	}
	cmd, err := command(limited, c)
	if err != nil {
		return Result{Status: statusOfFault(err)}, err
	}
	cmd.Dir = c.Dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	cmd.WaitDelay = grace
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(c.Unset, name)
	}), c.Env...)
	ended := false
	group := sync.OnceValue(func() group { return groupOf(cmd.Process) })
	cmd.Cancel = func() error {
		ended = true
		group().terminate()
		return nil
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Result{Status: statusOfFault(err)}, cmp.Or(ctx.Err(), err)
	}
	defer group().close()
	if c.Tether {
		defer group().tether()()
	}
	err = cmd.Wait()
	if cmd.ProcessState == nil {
		return Result{Status: NotExecutable}, err
	}
	result := Result{Status: status(cmd.ProcessState), Took: time.Since(start)}
	if !ended {
		return result, nil
	}
	group().kill()
	result.TimedOut = ctx.Err() == nil
	return result, ctx.Err()
}

// statusOfFault returns the status that a shell has for a program which it could not start.
func statusOfFault(err error) int {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return NotFound
	}
	return NotExecutable
}
