// Package homefile keeps small JSON files in $KIT_HOME that several processes may change at once.
package homefile

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

const lockWait = 10 * time.Second

// File is a stored value of type T. A file that is missing holds the zero value.
type File[T any] struct {
	// Home is $KIT_HOME, and Name a path under it.
	Home, Name string
	Format     int
	// Cache means that the file only saves work, so one that cannot be read counts as missing.
	Cache bool
}

type stored[T any] struct {
	Format int `json:"format"`
	Data   T   `json:"data"`
}

func (f File[T]) path() string { return filepath.Join(f.Home, filepath.FromSlash(f.Name)) }

// Read needs no lock, since a file is replaced whole.
func (f File[T]) Read() (value T, err error) {
	if f.Home == "" {
		return value, nil
	}
	var file stored[T]
	data, err := os.ReadFile(f.path())
	if err == nil {
		_, err = linejson.Decode(f.path(), data, &file, &file.Format, f.Format)
	}
	switch {
	case err == nil:
		return file.Data, nil
	case f.Cache || paths.Missing(err):
		return value, nil
	case data == nil || version.CheckFormat(f.path(), file.Format, f.Format) != nil:
		return value, err
	}
	return value, diag.From(err)[0].WithFix("Delete it.")
}

// Update changes the stored value, while no other process can.
func (f File[T]) Update(change func(*T)) error {
	if f.Home == "" {
		return diag.Errorf("cannot find your home folder").WithFix("Set HOME or KIT_HOME.")
	}
	unlock, err := f.lock()
	if err != nil {
		return f.cannotWrite(err)
	}
	defer unlock()
	value, err := f.Read()
	if err != nil {
		return err
	}
	change(&value)
	if err := f.replace(value); err != nil {
		return f.cannotWrite(err)
	}
	return nil
}

// Remove deletes the file, if there is one.
func (f File[T]) Remove() error {
	if err := os.Remove(f.path()); err != nil && !paths.Missing(err) {
		return f.cannotWrite(err)
	}
	return nil
}

func (f File[T]) lock() (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(f.path()), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(filepath.Dir(f.path()), ".lock"))
	_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	return func() { _ = lock.Unlock() }, err
}

func (f File[T]) replace(value T) error {
	data, err := textcodec.IndentedJSON(stored[T]{Format: f.Format, Data: value})
	if err != nil {
		return err
	}
	return diskfs.Replace(afero.NewOsFs(), f.path(), 0o600, func(file afero.File) error {
		_, err := file.Write(data)
		if err != nil || f.Cache {
			return err
		}
		return file.Sync()
	})
}

func (f File[T]) cannotWrite(cause error) error {
	return diag.Errorf("cannot write this file: %v", cause).In(f.path()).
		WithFix("Run the command outside any sandbox, or set KIT_HOME to a folder that you can write to.")
}
