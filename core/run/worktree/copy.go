package worktree

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/workspace"
)

// Copy copies a file or a folder of one workspace, if it is there, to the same path in another.
func Copy(from, to *workspace.Workspace, name string) error {
	err := afero.Walk(from.FS, name, func(file string, info fs.FileInfo, err error) error {
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		file = filepath.ToSlash(file)
		content, err := afero.ReadFile(from.FS, file)
		if err != nil {
			return err
		}
		return errors.Join(to.FS.MkdirAll(path.Dir(file), 0o777),
			afero.WriteFile(to.FS, file, content, info.Mode().Perm()))
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
