package watch

import (
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/statcache"
)

// watchedFS notes each path that is looked at. It also keeps digests, as a [tree.SumCache].
type watchedFS struct {
	afero.Fs
	watch *Watch
	// prefix comes before a name to make an entry's path.
	prefix string
}

func (c *Watch) wrap(fsys afero.Fs, dir string) afero.Fs {
	return &watchedFS{fsys, c, strings.TrimPrefix(asPrefix(dir), c.top)}
}

func (f *watchedFS) look(name string) (*entry, error) {
	if e := f.watch.known(f.prefix, name); e != nil {
		return e, nil
	}
	info, err := paths.Lstat(f.Fs, name)
	if err != nil {
		f.watch.update(func() { f.watch.blind = true })
		return nil, err
	}
	return f.watch.note(f.prefix+name, info), nil
}

// follow is look for a call that follows links, whose targets are not watched.
func (f *watchedFS) follow(name string) (*entry, error) {
	e, err := f.look(name)
	// A junction of Windows counts as irregular.
	if err == nil && e.Entry.Mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		f.watch.update(func() { f.watch.blind = true })
	}
	return e, err
}

func (f *watchedFS) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	e, err := f.look(name)
	if err != nil {
		return nil, true, err
	}
	if e.Signature == (statcache.Signature{}) {
		return nil, true, fs.ErrNotExist
	}
	return e, true, nil
}

func (f *watchedFS) Stat(name string) (fs.FileInfo, error) {
	if _, err := f.follow(name); err != nil {
		return nil, err
	}
	return f.Fs.Stat(name)
}

func (f *watchedFS) ReadlinkIfPossible(name string) (string, error) {
	return f.Fs.(afero.LinkReader).ReadlinkIfPossible(name) // a link was looked at before it is read
}

func (f *watchedFS) Open(name string) (afero.File, error) {
	e, err := f.follow(name)
	if err != nil {
		return nil, err
	}
	file, err := f.Fs.Open(name)
	if err != nil || !e.Entry.Mode.IsDir() {
		return file, err
	}
	f.watch.update(func() { e.Listed = true })
	return &watchedDir{file, f, name}, nil
}

// KnownSum returns the digest of a file that has not changed since it was last read, or "".
func (f *watchedFS) KnownSum(name string) (sum string) {
	if e := f.watch.known(f.prefix, name); e != nil {
		f.watch.update(func() { sum = e.Sum })
	}
	return sum
}

// KeepSum notes the digest of a file that was just read.
func (f *watchedFS) KeepSum(name, sum string) {
	if e := f.watch.known(f.prefix, name); e != nil {
		f.watch.update(func() { e.Sum = sum })
	}
}

type watchedDir struct {
	afero.File
	fsys *watchedFS
	name string
}

func (d *watchedDir) Readdir(count int) ([]fs.FileInfo, error) {
	infos, err := d.File.Readdir(count)
	for _, info := range infos {
		d.fsys.watch.note(d.fsys.prefix+path.Join(d.name, info.Name()), info)
	}
	return infos, err
}

func (e *entry) Name() string       { return path.Base(e.Path) }
func (e *entry) Size() int64        { return e.Entry.Size }
func (e *entry) Mode() fs.FileMode  { return e.Entry.Mode }
func (e *entry) ModTime() time.Time { return time.Unix(0, e.Modified) }
func (e *entry) IsDir() bool        { return e.Entry.Mode.IsDir() }
func (e *entry) Sys() any           { return nil }
