package safety

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
)

// operation is one call on a filesystem, counted from one.
type operation struct {
	number     int
	kind, path string
	writes     bool
	// from is the other path of a rename or an exchange.
	from string
}

// tap sees each operation of one command before it happens, and fails it by returning an error.
type tap struct {
	before func(operation) error
	// plain makes a system that has only the plain rename.
	plain bool
	// mount, if set, is a folder on another filesystem.
	mount string

	mu    sync.Mutex
	count int
}

func (t *tap) wrap(inner afero.Fs) afero.Fs { return tappedFS{inner, t} }

func (t *tap) seeRead(kind, name string) error { return t.see(operation{kind: kind, path: name}) }

func (t *tap) seeWrite(kind, name string) error {
	return t.see(operation{kind: kind, path: name, writes: true})
}

func (t *tap) move(kind, from, to string, do func() error) error {
	if t.mount != "" && paths.Within(from, t.mount) != paths.Within(to, t.mount) {
		return &os.LinkError{Op: kind, Old: from, New: to, Err: syscall.EXDEV}
	}
	if err := t.see(operation{kind: kind, path: to, from: from, writes: true}); err != nil {
		return err
	}
	return do()
}

func (t *tap) see(op operation) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.count++
	op.number = t.count
	if err := t.before(op); err != nil {
		return &fs.PathError{Op: op.kind, Path: op.path, Err: err}
	}
	return nil
}

func (t *tap) write(kind, name string, do func() error) error {
	if err := t.seeWrite(kind, name); err != nil {
		return err
	}
	return do()
}

type tappedFS struct {
	afero.Fs
	*tap
}

func (f tappedFS) Create(name string) (afero.File, error) {
	return f.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

func (f tappedFS) Open(name string) (afero.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

func (f tappedFS) OpenFile(name string, flag int, mode fs.FileMode) (afero.File, error) {
	if err := f.see(operation{kind: "open", path: name, writes: flag != os.O_RDONLY}); err != nil {
		return nil, err
	}
	file, err := f.Fs.OpenFile(name, flag, mode)
	if err != nil {
		return nil, err
	}
	return tappedFile{File: file, tap: f.tap, name: name, writable: flag != os.O_RDONLY}, nil
}

func (f tappedFS) Mkdir(name string, mode fs.FileMode) error {
	return f.write("mkdir", name, func() error { return f.Fs.Mkdir(name, mode) })
}

func (f tappedFS) MkdirAll(name string, mode fs.FileMode) error {
	return f.write("mkdir", name, func() error { return f.Fs.MkdirAll(name, mode) })
}

func (f tappedFS) Remove(name string) error {
	return f.write("remove", name, func() error { return f.Fs.Remove(name) })
}

func (f tappedFS) RemoveAll(name string) error {
	return f.write("remove", name, func() error { return f.Fs.RemoveAll(name) })
}

func (f tappedFS) Rename(from, to string) error {
	return f.move("rename", from, to, func() error { return f.Fs.Rename(from, to) })
}

func (f tappedFS) Exchange(a, b string) error {
	if f.plain {
		return errors.ErrUnsupported
	}
	return f.move("exchange", a, b, func() error { return diskfs.Exchange(f.Fs, a, b) })
}

func (f tappedFS) RenameNew(from, to string) error {
	if f.plain {
		return errors.ErrUnsupported
	}
	return f.move("rename", from, to, func() error { return diskfs.RenameNew(f.Fs, from, to) })
}

func (f tappedFS) AwaitWriters(name string) { diskfs.AwaitWriters(f.Fs, name) }

func (f tappedFS) Chmod(name string, mode fs.FileMode) error {
	return f.write("chmod", name, func() error { return f.Fs.Chmod(name, mode) })
}

func (f tappedFS) Stat(name string) (fs.FileInfo, error) {
	if err := f.seeRead("stat", name); err != nil {
		return nil, err
	}
	return f.Fs.Stat(name)
}

func (f tappedFS) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	if err := f.seeRead("lstat", name); err != nil {
		return nil, true, err
	}
	return f.Fs.(afero.Lstater).LstatIfPossible(name)
}

func (f tappedFS) ReadlinkIfPossible(name string) (string, error) {
	if err := f.seeRead("readlink", name); err != nil {
		return "", err
	}
	return f.Fs.(afero.LinkReader).ReadlinkIfPossible(name)
}

type tappedFile struct {
	afero.File
	*tap
	name     string
	writable bool
}

func (f tappedFile) Read(data []byte) (int, error) {
	if err := f.seeRead("read", f.name); err != nil {
		return 0, err
	}
	return f.File.Read(data)
}

func (f tappedFile) Readdir(count int) ([]fs.FileInfo, error) {
	if err := f.seeRead("readdir", f.name); err != nil {
		return nil, err
	}
	return f.File.Readdir(count)
}

func (f tappedFile) Readdirnames(count int) ([]string, error) {
	if err := f.seeRead("readdir", f.name); err != nil {
		return nil, err
	}
	return f.File.Readdirnames(count)
}

// Write gets half way when it fails.
func (f tappedFile) Write(data []byte) (int, error) {
	if err := f.seeWrite("write", f.name); err != nil {
		n, _ := f.File.Write(data[:len(data)/2])
		return n, err
	}
	return f.File.Write(data)
}

// Sync spares the disk, since no test cuts its power.
func (f tappedFile) Sync() error { return f.seeWrite("sync", f.name) }

func (f tappedFile) Close() error {
	if err := f.File.Close(); err != nil || !f.writable {
		return err
	}
	return f.seeRead("close", f.name)
}
