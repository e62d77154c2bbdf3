package git

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/kit/kit/core/internal/headtail"
)

// keptComplaint is how much of git's standard error is kept from each end. A server can fill that stream.
const keptComplaint = 256 << 10

// invocation is one run of git. Every git that kit starts is started by its run method.
type invocation struct {
	dir  string
	args []string
	// env is added to kit's own environment.
	env    []string
	input  string
	stdout io.Writer
	// progress, if set, gets a copy of the standard error.
	progress io.Writer
	// pipeWait, if set, bounds how long output is awaited once git has ended.
	pipeWait time.Duration
}

// exitError says that git failed, or did not start.
type exitError struct {
	// status is -1 if git did not start.
	status int
	stderr string
	cause  error
}

// Error returns the first lines that git printed, without those that showed its progress.
func (e *exitError) Error() string {
	const mostLines = 5
	lines := slices.DeleteFunc(strings.Split(e.stderr, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.Contains(strings.TrimSuffix(line, "\r"), "\r")
	})
	if len(lines) == 0 {
		return "git: " + e.cause.Error()
	}
	return strings.Join(lines[:min(len(lines), mostLines)], "\n")
}

func (e *exitError) Unwrap() error { return e.cause }

// run starts git and waits for it. The error is an [*exitError], or the context's own.
func (i invocation) run(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, "git", i.args...)
	cmd.Dir = i.dir
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), namesRepository), i.env...)
	cmd.WaitDelay = i.pipeWait
	if i.input != "" {
		cmd.Stdin = strings.NewReader(i.input)
	}
	stderr := headtail.New(keptComplaint)
	cmd.Stdout, cmd.Stderr = i.stdout, stderr
	if i.progress != nil {
		cmd.Stderr = io.MultiWriter(stderr, i.progress)
	}
	err := cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) || ctx.Err() != nil {
		return ctx.Err()
	}
	return &exitError{status: cmd.ProcessState.ExitCode(), stderr: stderr.String(), cause: err}
}

// namesRepository reports whether a NAME=VALUE entry would point git at another repository.
// Git sets these variables for its own hooks, and such a hook may run kit.
func namesRepository(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return slices.Contains([]string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_SHALLOW_FILE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
	}, name)
}
