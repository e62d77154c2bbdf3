package tree

import (
	"io"
	"sync/atomic"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/digest"
)

// File is a file's content and execute bit. Content on disk is read on demand,
// so a large kit is never in memory at once.
type File struct {
	Path       string
	Size       int64
	Executable bool

	fsys   afero.Fs
	source string
	data   []byte
	sum    atomic.Pointer[string]
}

// NewFile returns a file that lives in memory.
func NewFile(path string, data []byte, executable bool) *File {
	return &File{Path: path, Size: int64(len(data)), Executable: executable, data: data}
}

// At returns the same file under another path.
func (f *File) At(path string) *File {
	return &File{Path: path, Size: f.Size, Executable: f.Executable, fsys: f.fsys, source: f.source, data: f.data}
}

// Read returns the file's bytes, which the caller must not change.
func (f *File) Read() ([]byte, error) {
	if f.fsys == nil {
		return f.data, nil
	}
	data, err := ReadFile(f.fsys, f.source, f.Size)
	if err == nil && f.sum.Load() == nil {
		f.sum.Store(new(digest.Of(data)))
	}
	return data, err
}

// Sum returns the digest of the file as it was first read.
func (f *File) Sum() (string, error) {
	if f.sum.Load() == nil {
		if f.fsys == nil {
			f.sum.Store(new(digest.Of(f.data)))
		} else if _, err := f.Read(); err != nil {
			return "", err
		}
	}
	return *f.sum.Load(), nil
}

// ReadFile reads a file whose size is known, which saves asking for it again.
func ReadFile(fsys afero.Fs, name string, size int64) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, size+1)
	n, err := io.ReadAtLeast(file, data, max(1, int(size)))
	switch {
	case int64(n) > size: // it has grown since
		rest, err := io.ReadAll(file)
		return append(data, rest...), err
	case err == io.EOF || err == io.ErrUnexpectedEOF:
		err = nil
	}
	return data[:n], err
}
