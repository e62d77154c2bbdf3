package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
)

// Repository is a working tree on this machine.
type Repository struct {
	// Top is the folder that holds the .git entry, and GitDir the folder that has the index.
	Top, GitDir string
}

// Lstat describes an absolute path without following a link, as [os.Lstat] does.
type Lstat func(string) (fs.FileInfo, error)

// Find returns the repository that an absolute folder is in, or nil. It starts no git, so that a
// git which fails, or which refuses the folder, cannot be mistaken for the absence of a repository.
func Find(dir string, lstat Lstat) *Repository {
	ceilings := filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES"))
	for {
		if gitDir := gitDirOf(dir, lstat); gitDir != "" {
			return &Repository{Top: dir, GitDir: gitDir}
		}
		parent := filepath.Dir(dir)
		if parent == dir || slices.Contains(ceilings, parent) {
			return nil
		}
		dir = parent
	}
}

// gitDirOf returns where the repository whose top is dir keeps its files, or "" if dir is no such top.
func gitDirOf(dir string, lstat Lstat) string {
	entry := filepath.Join(dir, ".git")
	info, err := lstat(entry)
	if err != nil {
		return ""
	}
	if info.Mode().IsRegular() {
		// In a worktree or a submodule, .git is a file that names the folder.
		return pointedAt(entry, "gitdir:")
	}
	// Some sandboxes put an empty .git into each writable folder. Git passes over it too.
	if _, err := os.Lstat(filepath.Join(entry, "HEAD")); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return entry
}

// pointedAt returns the path that one of git's one-line files holds, or "" if it holds none.
func pointedAt(file, prefix string) string {
	text, _ := os.ReadFile(file) // A file that cannot be read names nothing.
	target := strings.TrimSpace(strings.TrimPrefix(string(text), prefix))
	if target == "" || filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(file), target)
}

// Failure is a run of git that gave no answer. It unwraps to a diagnostic that names the cause.
type Failure struct {
	// Status is git's exit status, or -1 if git did not start. Some commands say "no" with status 1.
	Status int
	fault  diag.Diagnostic
}

func (f *Failure) Error() string { return f.fault.Error() }

func (f *Failure) Unwrap() error { return f.fault }

// Run runs git in a folder of this machine with the given input, and returns what it prints.
// The error is a [*Failure], or the context's own.
func Run(ctx context.Context, dir, input string, args ...string) (string, error) {
	// A folder from elsewhere may bring its own git settings, and core.fsmonitor would run a program of its choice.
	args = append([]string{"--no-optional-locks", "-c", "core.fsmonitor="}, args...)
	var stdout strings.Builder
	err := invocation{dir: dir, args: args, input: input, stdout: &stdout}.run(ctx)
	exit, failed := errors.AsType[*exitError](err)
	if !failed {
		return stdout.String(), err
	}
	fault := diag.Errorf("git failed in %s", dir).WithDetail("%v", exit).
		WithFix("Do what git says, and run the command again. " +
			"kit needs git's answer about this folder, and does not guess it.")
	if errors.Is(err, exec.ErrNotFound) {
		fault = diag.Errorf("git is not installed, and kit needs it to read %s", dir).
			WithFix("Install git, or put it on PATH.")
	}
	return "", &Failure{Status: exit.status, fault: fault}
}
