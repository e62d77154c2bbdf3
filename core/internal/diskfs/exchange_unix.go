//go:build linux || darwin

package diskfs

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

var _ Exchanger = (*FS)(nil)

// Exchange implements [Exchanger].
func (f *FS) Exchange(a, b string) error { return f.renameWith(exchangeFlag, a, b) }

// RenameNew implements [Exchanger].
func (f *FS) RenameNew(from, to string) error { return f.renameWith(noReplaceFlag, from, to) }

// renameWith stays inside the root: the root opens both folders, and the system call follows no link in a last name.
func (f *FS) renameWith(flag uint32, from, to string) error {
	fromDir, err := f.openParent(from)
	if err != nil {
		return err
	}
	defer fromDir.Close()
	toDir, err := f.openParent(to)
	if err != nil {
		return err
	}
	defer toDir.Close()
	for {
		err := renameat(int(fromDir.Fd()), path.Base(from), int(toDir.Fd()), path.Base(to), flag)
		switch {
		case err == nil:
			return nil
		case errors.Is(err, unix.EINTR):
			continue
		case errors.Is(err, unix.EINVAL), errors.Is(err, unix.EPERM):
			// A filesystem that lacks the flag gives the first error, and a sandbox that blocks the call the second.
			err = errors.ErrUnsupported
		}
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
}

func (f *FS) openParent(name string) (*os.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "rename", Path: name, Err: fs.ErrInvalid}
	}
	return f.root.OpenFile(path.Dir(name), os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
}
