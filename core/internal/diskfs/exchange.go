package diskfs

import (
	"errors"
	"io/fs"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/paths"
)

// Exchanger is a filesystem that can move a file without destroying the one in its way.
// Each of its moves is atomic, or fails with [errors.ErrUnsupported].
type Exchanger interface {
	// Exchange gives each of two files the other's name.
	Exchange(a, b string) error
	// RenameNew fails with [fs.ErrExist] if the new name is taken.
	RenameNew(from, to string) error
	// AwaitWriters waits a moment for other programs that have a file open for writing.
	AwaitWriters(name string)
}

// Exchange gives each of two files the other's name in one step, or fails with [errors.ErrUnsupported].
func Exchange(fsys afero.Fs, a, b string) error {
	if exchanger, ok := fsys.(Exchanger); ok {
		return exchanger.Exchange(a, b)
	}
	return errors.ErrUnsupported
}

// RenameNew moves a file or folder, and fails with [fs.ErrExist] if the new name is taken.
// Where the system cannot do that in one step, it looks first.
func RenameNew(fsys afero.Fs, from, to string) error {
	if exchanger, ok := fsys.(Exchanger); ok {
		if err := exchanger.RenameNew(from, to); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	taken, err := paths.Lstat(fsys, to)
	if err != nil {
		return err
	}
	if taken != nil {
		return &fs.PathError{Op: "rename", Path: to, Err: fs.ErrExist}
	}
	return fsys.Rename(from, to)
}

// AwaitWriters waits a moment for other programs that have a file open for writing, if the system can report them.
func AwaitWriters(fsys afero.Fs, name string) {
	if exchanger, ok := fsys.(Exchanger); ok {
		exchanger.AwaitWriters(name)
	}
}
