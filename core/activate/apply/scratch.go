package apply

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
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
	return write(fsys, ignore, []byte("*\n"), 0o600, writeOptions{})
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

// busyScratch is the number of files at which keeping a scratch folder open starts to save time.
const busyScratch = 64

// openScratch keeps the busy scratch folders open, so that each file operation need not walk the whole path again.
// It is closed after each phase, because Windows cannot remove a folder that is open.
type openScratch struct {
	fsys afero.Fs
	// segment is a scratch folder's name, between slashes.
	segment string
	opened  map[string]*diskfs.FS
}

func (c *committer) openScratch() *openScratch {
	o := &openScratch{fsys: c.w.FS, segment: scratchIn("/", c.j.Token) + "/", opened: map[string]*diskfs.FS{}}
	files := map[string]int{}
	for _, s := range c.j.Steps {
		dir, _ := o.split(s.staged)
		files[dir]++
		if files[dir] == busyScratch {
			o.opened[dir] = diskfs.Sub(c.w.FS, dir)
		}
	}
	return o
}

// split cuts a path after its scratch folder.
func (o *openScratch) split(name string) (dir, rest string) {
	_, rest, _ = strings.Cut("/"+name, o.segment)
	return strings.TrimSuffix(name[:len(name)-len(rest)], "/"), rest
}

// reach returns the filesystem and the name by which a path in a scratch folder is quickest to use.
func (o *openScratch) reach(name string) (afero.Fs, string) {
	if dir, rest := o.split(name); o.opened[dir] != nil {
		return o.opened[dir], rest
	}
	return o.fsys, name
}

func (o *openScratch) close() {
	for _, dir := range o.opened {
		if dir != nil {
			_ = dir.Close() // nothing is written through a folder's handle
		}
	}
}
