package git

import (
	"os"
	"path/filepath"

	"github.com/kit/kit/core/internal/paths"
)

// Checkouts returns the root of the working tree that holds dir, and that of
// the repository's main one. Outside a repository, both are dir.
func Checkouts(dir string) (own, main string) {
	repository := Find(dir, os.Lstat)
	if repository == nil {
		return dir, dir
	}
	common := repository.commonDir()
	if filepath.Base(common) != ".git" {
		// This is a submodule, or a worktree of a bare repository.
		return repository.Top, repository.Top
	}
	return repository.Top, filepath.Dir(common)
}

// InMainCheckout returns the one name that a folder has in all working trees of its repository: its path in the
// main one. For a bare repository, that path starts at the repository's own folder.
func InMainCheckout(dir string) string {
	repository := Find(dir, os.Lstat)
	if repository == nil {
		return dir
	}
	// Any folder can claim to be a worktree. It is one only if the repository names it too.
	named, _ := os.Stat(filepath.Dir(pointedAt(filepath.Join(repository.GitDir, "gitdir"), "")))
	own, _ := os.Stat(repository.Top)
	common := paths.Real(repository.commonDir())
	isListed := filepath.Dir(paths.Real(repository.GitDir)) == filepath.Join(common, "worktrees")
	if !isListed || !os.SameFile(named, own) {
		return dir
	}
	if filepath.Base(common) == ".git" {
		common = filepath.Dir(common)
	}
	return filepath.Join(common, paths.Inside(dir, repository.Top))
}

// Twin returns the folder that stands for dir in the working tree that holds a file.
// It is "" unless that is another working tree of the same repository.
func Twin(dir, file string) string {
	own, other := Find(dir, os.Lstat), Find(file, os.Lstat)
	if own == nil || other == nil || own.Top == other.Top {
		return ""
	}
	if paths.Real(own.commonDir()) != paths.Real(other.commonDir()) {
		return ""
	}
	return filepath.Join(other.Top, paths.Inside(dir, own.Top))
}
