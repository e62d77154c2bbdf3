// Package diskfs is an afero filesystem on a folder of the disk, which no path
// and no link can leave.
package diskfs

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/afero"
)

// FS is a folder of the disk.
type FS struct{ root folder }

// Open opens a folder. But for Windows, it stays open for the life of the value.
func Open(dir string) (afero.Fs, error) {
	if dir == "/" && filepath.IsAbs(dir) {
		return &FS{volume{}}, nil
	}
	root, err := openRoot(dir)
	if err != nil {
		return nil, err
	}
	return &FS{root}, nil
}

// Name returns the folder's path.
func (f *FS) Name() string { return f.root.Name() }

// Create creates or empties a file.
func (f *FS) Create(name string) (afero.File, error) {
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// Open opens a file or folder for reading.
func (f *FS) Open(name string) (afero.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

// OpenFile opens a file as os.OpenFile does.
func (f *FS) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	// Without blocking, a named pipe cannot hang kit, and Go spares four system calls.
	file, err := f.root.OpenFile(name, flag|syscall.O_NONBLOCK, perm.Perm())
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Mkdir makes a folder.
func (f *FS) Mkdir(name string, perm fs.FileMode) error { return f.root.Mkdir(name, perm.Perm()) }

// MkdirAll makes a folder and its parents.
func (f *FS) MkdirAll(name string, perm fs.FileMode) error { return f.root.MkdirAll(name, perm.Perm()) }

// Remove removes a file or an empty folder.
func (f *FS) Remove(name string) error {
	return whileInUse(func() error { return f.root.Remove(name) })
}

// RemoveAll removes a file, or a folder with all in it.
func (f *FS) RemoveAll(name string) error {
	return whileInUse(func() error { return f.root.RemoveAll(name) })
}

// Rename moves a file or folder.
func (f *FS) Rename(from, to string) error {
	return whileInUse(func() error { return f.root.Rename(from, to) })
}

// Stat describes a file, following links.
func (f *FS) Stat(name string) (fs.FileInfo, error) { return f.root.Stat(name) }

// LstatIfPossible describes a file or a link.
func (f *FS) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := f.root.Lstat(name)
	return info, true, err
}

// ReadlinkIfPossible returns a link's target.
func (f *FS) ReadlinkIfPossible(name string) (string, error) { return f.root.Readlink(name) }

// Chmod sets a file's mode.
func (f *FS) Chmod(name string, mode fs.FileMode) error { return f.root.Chmod(name, mode) }

// Chown sets a file's owner.
func (f *FS) Chown(name string, uid, gid int) error { return f.root.Chown(name, uid, gid) }

// Chtimes sets a file's times.
func (f *FS) Chtimes(name string, atime, mtime time.Time) error {
	return f.root.Chtimes(name, atime, mtime)
}
