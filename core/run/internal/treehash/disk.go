package treehash

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/statcache"
)

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func (t Tree) diskFiles(ctx context.Context) ([]file, error) {
	c := readCache(t.Cache)
	files, err := hashAll(ctx, t.Dir, walk(t.Dir, "."), c)
	if err == nil && c != nil && c.learnt {
		_ = c.next.Save(afero.NewOsFs(), t.Cache) // The cache only saves time.
	}
	return files, err
}

// walk lists all but folders at or under base. What cannot be listed is left out, as git does.
func walk(dir, base string) (names []string) {
	visit := func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.IsDir() && (entry.Name() == ".git" || isLocal(name)):
			return fs.SkipDir
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	}
	_ = fs.WalkDir(os.DirFS(dir), filepath.ToSlash(filepath.Clean(base)), visit)
	return names
}

func hashAll(ctx context.Context, dir string, names []string, c *cache) ([]file, error) {
	return parallel.Map(names, func(name string) (file, error) {
		full := filepath.Join(dir, name)
		info, _ := os.Lstat(full)
		if info == nil {
			return file{path: name}, ctx.Err() // It has just been removed.
		}
		if sum := c.content(full, info); sum != "" {
			return file{name, sum + modeOf(info)}, ctx.Err()
		}
		return file{name, describe(full, info)}, ctx.Err()
	})
}

// describe stands in for the content of a link, a socket or a file that cannot be read.
func describe(name string, info fs.FileInfo) string {
	if target, err := os.Readlink(name); err == nil {
		return "link " + target
	}
	if !info.Mode().IsRegular() {
		return "special"
	}
	return fmt.Sprintf("unreadable %d %d", info.Size(), info.ModTime().UnixNano())
}

// cache spares reading the files that have not changed.
type cache struct {
	known map[string]*statcache.Entry
	// settled is the time from which a file is not remembered, since it may be written to while it is read.
	settled int64

	mutex sync.Mutex
	next  statcache.Cache
	// learnt means that next has an entry that is not stored yet.
	learnt bool
}

func readCache(name string) *cache {
	if name == "" {
		return nil
	}
	c := &cache{settled: time.Now().Add(-2 * time.Second).UnixNano()}
	if stored := statcache.Load(afero.NewOsFs(), name); stored != nil {
		c.known = make(map[string]*statcache.Entry, len(stored.Entries))
		for i := range stored.Entries {
			c.known[stored.Entries[i].Path] = &stored.Entries[i]
		}
	}
	return c
}

// content returns the sum of a regular file that can be read, and otherwise "".
func (c *cache) content(name string, info fs.FileInfo) string {
	if !info.Mode().IsRegular() {
		return ""
	}
	entry := statcache.Entry{Path: name, Signature: statcache.SignatureOf(info)}
	remembers := c != nil && entry.Changed != 0 && entry.Changed < c.settled
	if remembers && c.known[name] != nil && c.known[name].Signature == entry.Signature {
		entry.Sum = c.known[name].Sum
	}
	isNew := entry.Sum == ""
	if isNew {
		sum, err := hashContent(name)
		if err != nil {
			return ""
		}
		entry.Sum = sum
	}
	if remembers {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.next.Entries = append(c.next.Entries, entry)
		c.learnt = c.learnt || isNew
	}
	return entry.Sum
}
