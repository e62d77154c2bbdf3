package apply

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/diskfs"
)

// Outside writes files by their absolute paths, which a transaction cannot reach, such as those of a kit
// that is linked from another folder. Each is replaced whole, and only if it is as the plan found it.
func Outside(changes []Change) error {
	for _, change := range changes {
		if err := writeOutside(change); err != nil {
			return explain(err)
		}
	}
	return nil
}

func writeOutside(change Change) error {
	data, err := change.New.Read()
	if err != nil {
		return err
	}
	mode, found := fs.FileMode(0o644), ""
	if change.New.Executable {
		mode = 0o755
	}
	if info, err := os.Stat(change.Path); err == nil {
		old, err := os.ReadFile(change.Path)
		if err != nil {
			return err
		}
		mode, found = info.Mode().Perm(), digest.Of(old)
	}
	if found != change.Old {
		return &changedError{change.Path}
	}
	if err := os.MkdirAll(filepath.Dir(change.Path), 0o777); err != nil {
		return err
	}
	return diskfs.Replace(afero.NewOsFs(), change.Path, mode, func(file afero.File) error {
		_, err := file.Write(data)
		return errors.Join(err, file.Sync())
	})
}
