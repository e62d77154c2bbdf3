package tree

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"sync/atomic"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/digest"
)

// File is a file's content and execute bit. Content on disk is read on demand,
// so a large kit is never in memory at once.
type File struct {
	Path       string
	Size       int64
	Executable bool
	// OwnerOnly means that nobody but its owner may read the file on the disk.
	OwnerOnly bool

	fsys   afero.Fs
	source string
	data   []byte
	sum    atomic.Pointer[string]
}

// NewFile returns a file that lives in memory.
func NewFile(path string, data []byte, executable bool) *File {
	return &File{Path: path, Size: int64(len(data)), Executable: executable, data: data}
}

// OnDisk returns the file at name in fsys, which has no link in its path.
func OnDisk(fsys afero.Fs, name string, info fs.FileInfo) *File {
	return &File{
		Path: name, Size: info.Size(), Executable: info.Mode()&0o100 != 0, OwnerOnly: info.Mode()&0o044 == 0,
		fsys: fsys, source: name,
	}
}

// Source returns where the file was found, which differs from its path if a link led there.
func (f *File) Source() string { return cmp.Or(f.source, f.Path) }

// WithContent returns the same file with other bytes.
func (f *File) WithContent(data []byte) *File {
	changed := NewFile(f.Path, data, f.Executable)
	changed.OwnerOnly, changed.source = f.OwnerOnly, f.source
	return changed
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
	if err == nil && !f.hasSum() {
		sum := digest.Of(data)
		f.sum.Store(&sum)
		if cache, ok := f.fsys.(SumCache); ok {
			cache.KeepSum(f.source, sum)
		}
	}
	return data, err
}

// SumCache is a filesystem that remembers the digests of its files while they do not change.
type SumCache interface {
	KnownSum(name string) string
	KeepSum(name, sum string)
}

func (f *File) hasSum() bool {
	if cache, ok := f.fsys.(SumCache); ok && f.sum.Load() == nil {
		if sum := cache.KnownSum(f.source); sum != "" {
			f.sum.Store(&sum)
		}
	}
	return f.sum.Load() != nil
}

// Sum returns the digest of the file as it was first read.
func (f *File) Sum() (string, error) {
	if !f.hasSum() {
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
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		err = nil
	}
	return data[:n], err
}
