package diskfs

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// folder is what FS needs of [os.Root].
type folder interface {
	Name() string
	Close() error
	OpenRoot(name string) (*os.Root, error)
	Open(name string) (*os.File, error)
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Mkdir(name string, perm fs.FileMode) error
	MkdirAll(name string, perm fs.FileMode) error
	Remove(name string) error
	RemoveAll(name string) error
	Rename(from, to string) error
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	Chmod(name string, mode fs.FileMode) error
	Chown(name string, uid, gid int) error
	Chtimes(name string, atime, mtime time.Time) error
}

// volume is the folder "/" of a Unix system. It does without [os.Root], since no path can leave "/", and since
// os.Root needs to read each folder on the way, which the folder above a user's home may forbid.
type volume struct{}

// abs returns the absolute path of a name. For a name that is not relative it returns "", which names no file.
func (volume) abs(name string) string {
	if !filepath.IsLocal(name) {
		return ""
	}
	return "/" + name
}

func (volume) Name() string { return "/" }

func (v volume) Open(name string) (*os.File, error) { return os.Open(v.abs(name)) }

func (v volume) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(v.abs(name), flag, perm)
}

func (v volume) Mkdir(name string, perm fs.FileMode) error    { return os.Mkdir(v.abs(name), perm) }
func (v volume) MkdirAll(name string, perm fs.FileMode) error { return os.MkdirAll(v.abs(name), perm) }
func (v volume) Remove(name string) error                     { return os.Remove(v.abs(name)) }
func (v volume) RemoveAll(name string) error                  { return os.RemoveAll(v.abs(name)) }
func (v volume) Rename(from, to string) error                 { return os.Rename(v.abs(from), v.abs(to)) }
func (v volume) Stat(name string) (fs.FileInfo, error)        { return os.Stat(v.abs(name)) }
func (v volume) Lstat(name string) (fs.FileInfo, error)       { return os.Lstat(v.abs(name)) }
func (v volume) Readlink(name string) (string, error)         { return os.Readlink(v.abs(name)) }
func (v volume) Chmod(name string, mode fs.FileMode) error    { return os.Chmod(v.abs(name), mode) }
func (v volume) Chown(name string, uid, gid int) error        { return os.Chown(v.abs(name), uid, gid) }

func (v volume) Chtimes(name string, atime, mtime time.Time) error {
	return os.Chtimes(v.abs(name), atime, mtime)
}

func (v volume) OpenRoot(name string) (*os.Root, error) { return os.OpenRoot(v.abs(name)) }

func (volume) Close() error { return nil }
