package diskfs

import (
	"io/fs"
	"os"
	"time"
)

// briefRoot opens its folder for one call at a time. Windows lets nobody move or remove a folder while it is open, so
// a running kit would otherwise hold on to each project and kit that it has read.
type briefRoot string

func openRoot(dir string) (folder, error) {
	root := briefRoot(dir)
	return root, root.do(func(*os.Root) error { return nil })
}

func (b briefRoot) do(call func(*os.Root) error) error {
	root, err := os.OpenRoot(string(b))
	if err != nil {
		return err
	}
	defer root.Close()
	return call(root)
}

func get[T any](b briefRoot, call func(*os.Root) (T, error)) (value T, err error) {
	err = b.do(func(root *os.Root) error {
		value, err = call(root)
		return err
	})
	return value, err
}

func (b briefRoot) Name() string { return string(b) }

func (briefRoot) Close() error { return nil }

func (b briefRoot) OpenRoot(name string) (*os.Root, error) {
	return get(b, func(r *os.Root) (*os.Root, error) { return r.OpenRoot(name) })
}

func (b briefRoot) Open(name string) (*os.File, error) {
	return get(b, func(r *os.Root) (*os.File, error) { return r.Open(name) })
}

func (b briefRoot) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return get(b, func(r *os.Root) (*os.File, error) { return r.OpenFile(name, flag, perm) })
}

func (b briefRoot) Stat(name string) (fs.FileInfo, error) {
	return get(b, func(r *os.Root) (fs.FileInfo, error) { return r.Stat(name) })
}

func (b briefRoot) Lstat(name string) (fs.FileInfo, error) {
	return get(b, func(r *os.Root) (fs.FileInfo, error) { return r.Lstat(name) })
}

func (b briefRoot) Readlink(name string) (string, error) {
	return get(b, func(r *os.Root) (string, error) { return r.Readlink(name) })
}

func (b briefRoot) Mkdir(name string, perm fs.FileMode) error {
	return b.do(func(r *os.Root) error { return r.Mkdir(name, perm) })
}

func (b briefRoot) MkdirAll(name string, perm fs.FileMode) error {
	return b.do(func(r *os.Root) error { return r.MkdirAll(name, perm) })
}

func (b briefRoot) Remove(name string) error {
	return b.do(func(r *os.Root) error { return r.Remove(name) })
}

func (b briefRoot) RemoveAll(name string) error {
	return b.do(func(r *os.Root) error { return r.RemoveAll(name) })
}

func (b briefRoot) Rename(from, to string) error {
	return b.do(func(r *os.Root) error { return r.Rename(from, to) })
}

func (b briefRoot) Chmod(name string, mode fs.FileMode) error {
	return b.do(func(r *os.Root) error { return r.Chmod(name, mode) })
}

func (b briefRoot) Chown(name string, uid, gid int) error {
	return b.do(func(r *os.Root) error { return r.Chown(name, uid, gid) })
}

func (b briefRoot) Chtimes(name string, atime, mtime time.Time) error {
	return b.do(func(r *os.Root) error { return r.Chtimes(name, atime, mtime) })
}
