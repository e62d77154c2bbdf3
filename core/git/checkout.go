package git

import (
	"path/filepath"
	"strings"
)

// Checkouts returns the root of the working tree that holds dir, and that of
// the repository's main one. Outside a repository, both are dir.
func Checkouts(dir string) (own, main string) {
	printed, err := local(dir, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir").Output()
	own, common, found := strings.Cut(strings.TrimSpace(string(printed)), "\n")
	switch {
	case err != nil || !found:
		return dir, dir
	case filepath.Base(common) != ".git":
		// A submodule, or a worktree of a bare repository.
		return filepath.Clean(own), filepath.Clean(own)
	}
	return filepath.Clean(own), filepath.Dir(common)
}
