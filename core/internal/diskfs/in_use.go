package diskfs

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/afero"
)

// Rename is [os.Rename], which waits a moment for a file that is in use.
func Rename(from, to string) error {
	return whileInUse(func() error { return os.Rename(from, to) })
}

// renameOn waits for a file that is in use on the whole disk too, which is no [FS].
func renameOn(fsys afero.Fs, from, to string) error {
	if _, isWholeDisk := fsys.(*afero.OsFs); isWholeDisk {
		return Rename(from, to)
	}
	return fsys.Rename(from, to)
}

// whileInUse tries a move or a removal again for two seconds. Windows refuses those while another program has
// the file open, as an editor, an indexer or a virus scanner has for a moment after each write.
func whileInUse(change func() error) error {
	const sharingViolation = syscall.Errno(32)
	for wait := time.Millisecond; ; wait *= 2 {
		err := change()
		isInUse := runtime.GOOS == "windows" && (errors.Is(err, fs.ErrPermission) || errors.Is(err, sharingViolation))
		if !isInUse || wait > 1024*time.Millisecond {
			return err
		}
		time.Sleep(wait)
	}
}
