package diskfs

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"

	"github.com/spf13/afero"
)

// Replace gives a file new content whole or not at all, by writing beside it and then renaming. It is for
// files that only kit writes. A workspace's files are changed by package apply, which can undo.
func Replace(fsys afero.Fs, name string, mode fs.FileMode, write func(afero.File) error) error {
	next := fmt.Sprintf("%s.%06x.new", name, rand.IntN(1<<24))
	file, err := fsys.OpenFile(next, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = errors.Join(write(file), file.Close())
	if err == nil {
		err = renameOn(fsys, next, name)
	}
	if err != nil {
		_ = fsys.Remove(next) // The first fault is the one to report.
	}
	return err
}
