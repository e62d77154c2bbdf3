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
	"github.com/kit/kit/core/internal/headtail"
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
	// A folder from elsewhere may bring its own git settings, and a monitor among them is a program.
	cmd := command(ctx, dir, append([]string{"--no-optional-locks", "-c", "core.fsmonitor="}, args...)...)
	var stdout strings.Builder
	stderr := headtail.New(keptComplaint)
	cmd.Stdout, cmd.Stderr = &stdout, stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	err := cmd.Run()
	if err == nil || ctx.Err() != nil {
		return stdout.String(), ctx.Err()
	}
	fault := diag.Errorf("git failed in %s", dir).WithDetail("%s", complaint(stderr.String(), err)).
		WithFix("Do what git says, and run the command again. kit needs git's answer about this folder, and does not guess it.")
	if errors.Is(err, exec.ErrNotFound) {
		fault = diag.Errorf("git is not installed, and kit needs it to read %s", dir).WithFix("Install git, or put it on PATH.")
	}
	return "", &Failure{Status: cmd.ProcessState.ExitCode(), fault: fault}
}

// command prepares git in dir. Under one of git's own hooks, the environment names another repository.
func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	repositoryVariables := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_SHALLOW_FILE",
		"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(repositoryVariables, name)
	})
	return cmd
}
