package git

import (
	"os"
	"path/filepath"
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
