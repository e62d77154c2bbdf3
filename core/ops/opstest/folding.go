package opstest

import (
	"io/fs"
	"path"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
)

// Folding is a [World.Wrap] that makes a disk ignore case and Unicode normalisation, and keep each name as it was
// first spelled. As on some such disks, a rename onto another spelling of a name does not change its spelling.
func Folding(inner afero.Fs) afero.Fs { return foldingFS{inner} }

type foldingFS struct{ afero.Fs }

// stored returns a path as the disk spells it, as far as it exists.
func (f foldingFS) stored(name string) string {
	stored := "."
	for segment := range strings.SplitSeq(name, "/") {
		if exact, _ := paths.Lstat(f.Fs, path.Join(stored, segment)); exact == nil {
			entries, _ := afero.ReadDir(f.Fs, stored) // a folder that is missing has no other spelling to offer
			for _, entry := range entries {
				if paths.Fold(entry.Name()) == paths.Fold(segment) {
					segment = entry.Name()
				}
			}
		}
		stored = path.Join(stored, segment)
	}
	return stored
}

func (f foldingFS) Create(name string) (afero.File, error) { return f.Fs.Create(f.stored(name)) }
func (f foldingFS) Open(name string) (afero.File, error)   { return f.Fs.Open(f.stored(name)) }
func (f foldingFS) Stat(name string) (fs.FileInfo, error)  { return f.Fs.Stat(f.stored(name)) }
func (f foldingFS) Remove(name string) error               { return f.Fs.Remove(f.stored(name)) }
func (f foldingFS) RemoveAll(name string) error            { return f.Fs.RemoveAll(f.stored(name)) }
func (f foldingFS) AwaitWriters(name string)               { diskfs.AwaitWriters(f.Fs, f.stored(name)) }

func (f foldingFS) OpenFile(name string, flag int, mode fs.FileMode) (afero.File, error) {
	return f.Fs.OpenFile(f.stored(name), flag, mode)
}

func (f foldingFS) Mkdir(name string, mode fs.FileMode) error {
	return f.Fs.Mkdir(f.stored(name), mode)
}

func (f foldingFS) MkdirAll(name string, mode fs.FileMode) error {
	return f.Fs.MkdirAll(f.stored(name), mode)
}

func (f foldingFS) Chmod(name string, mode fs.FileMode) error {
	return f.Fs.Chmod(f.stored(name), mode)
}

func (f foldingFS) Rename(from, to string) error {
	if f.stored(from) == f.stored(to) {
		return nil
	}
	return f.Fs.Rename(f.stored(from), f.stored(to))
}

func (f foldingFS) Exchange(a, b string) error {
	return diskfs.Exchange(f.Fs, f.stored(a), f.stored(b))
}

func (f foldingFS) RenameNew(from, to string) error {
	return diskfs.RenameNew(f.Fs, f.stored(from), f.stored(to))
}

func (f foldingFS) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := paths.Lstat(f.Fs, f.stored(name))
	if info == nil && err == nil {
		err = &fs.PathError{Op: "lstat", Path: name, Err: fs.ErrNotExist}
	}
	return info, true, err
}

func (f foldingFS) ReadlinkIfPossible(name string) (string, error) {
	reader, ok := f.Fs.(afero.LinkReader)
	if !ok {
		return "", afero.ErrNoReadlink
	}
	return reader.ReadlinkIfPossible(f.stored(name))
}
