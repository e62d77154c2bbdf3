package apply

import (
	"fmt"
	"math/rand/v2"
	"path"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/paths"
)

// A scratch folder holds new files until they take their places, and old ones until they have been checked. Either
// may be a copy of a file that git ignores, so git ignores all that is in such a folder, from first to last.

const ignoreFile = ".gitignore"

func newToken() string { return fmt.Sprintf("%06x", rand.IntN(1<<24)) }

// scratchIn names the scratch folder that a transaction has in dir.
func scratchIn(dir, token string) string { return path.Join(dir, ".kit-"+token) }

// makeScratch makes a scratch folder, or completes one that a crash has left half made.
func makeScratch(fsys afero.Fs, dir string) error {
	ignore := path.Join(dir, ignoreFile)
	info, err := paths.Lstat(fsys, ignore)
	switch {
	case err != nil:
		return err
	case info == nil:
		err = fsys.MkdirAll(dir, 0o700)
	case info.Size() > 0:
		return nil
	default:
		err = fsys.Remove(ignore)
	}
	if err != nil {
		return err
	}
	return write(fsys, ignore, []byte("*\n"), 0o600, false, false)
}

// clearScratch removes a scratch folder with all in it, if there is one.
func clearScratch(fsys afero.Fs, dir string) error {
	names, err := list(fsys, dir)
	if paths.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, name := range names {
		if name == ignoreFile {
			continue // it hides the others until they are gone
		}
		if err := fsys.RemoveAll(path.Join(dir, name)); err != nil {
			return err
		}
	}
	if err := removeIfThere(fsys, path.Join(dir, ignoreFile)); err != nil {
		return err
	}
	return fsys.Remove(dir)
}
