package apply

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
)

// found is a file as it is now. Info is nil if there is none.
type found struct {
	info fs.FileInfo
	data []byte
	sum  string
}

func look(fsys afero.Fs, name string) (found, error) {
	info, err := paths.Lstat(fsys, name)
	if err != nil || info == nil {
		return found{}, err
	}
	if !info.Mode().IsRegular() {
		return found{info: info, sum: "not a file"}, nil
	}
	data, err := tree.ReadFile(fsys, name, info.Size())
	return found{info: info, data: data, sum: digest.Of(data)}, err
}

// expect reads a file, and fails with a [changedError] unless its digest is sum.
func expect(fsys afero.Fs, name, sum string) (found, error) {
	now, err := look(fsys, name)
	if err == nil && now.sum != sum {
		err = &changedError{name}
	}
	return now, err
}

// writeOptions says how much care [write] takes.
type writeOptions struct {
	// exactMode sets the mode whatever the umask is.
	exactMode bool
	// flush waits until the content is on the disk.
	flush bool
}

// write makes a new file.
func write(fsys afero.Fs, name string, data []byte, mode fs.FileMode, options writeOptions) error {
	file, err := fsys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && options.flush {
		err = file.Sync()
	}
	err = errors.Join(err, file.Close())
	if err == nil && options.exactMode {
		err = fsys.Chmod(name, mode)
	}
	return err
}

func removeIfEmpty(fsys afero.Fs, dir string) error {
	info, err := paths.Lstat(fsys, dir)
	if err != nil || info == nil || !info.IsDir() {
		return err
	}
	file, err := fsys.Open(dir)
	if err != nil {
		return err
	}
	names, err := file.Readdirnames(1)
	_ = file.Close()
	if len(names) > 0 || err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return fsys.Remove(dir)
}

func removeIfThere(fsys afero.Fs, name string) error {
	if err := fsys.Remove(name); !paths.Missing(err) {
		return err
	}
	return nil
}

// list returns the names in a folder, as the disk spells them.
func list(fsys afero.Fs, dir string) ([]string, error) {
	file, err := fsys.Open(dir)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(-1)
}
