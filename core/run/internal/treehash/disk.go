package treehash

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/kit/kit/core/internal/parallel"
)

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func (t Tree) diskFiles(ctx context.Context) ([]file, error) {
	c := readCache(t.Cache)
	files, err := hashAll(ctx, t.Dir, walk(t.Dir, "."), c)
	if err == nil {
		c.write(t.Cache)
	}
	return files, err
}

// walk lists all but folders at or under base. What cannot be listed is left out, as git does.
func walk(dir, base string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), filepath.ToSlash(filepath.Clean(base)), func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.IsDir() && (entry.Name() == ".git" || isLocal(name)):
			return fs.SkipDir
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names
}

func hashAll(ctx context.Context, dir string, names []string, c *cache) ([]file, error) {
	return parallel.Map(names, func(name string) (file, error) {
		f, full := file{path: name}, filepath.Join(dir, name)
		if info, _ := os.Lstat(full); info != nil { // else it has just been removed
			if f.sum = c.content(full, info); f.sum == "" {
				f.sum = describe(full, info)
			} else {
				f.sum += modeOf(info)
			}
		}
		return f, ctx.Err()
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

const cacheHeader = "kit tree cache, format 1\n"

// cache knows the sum of a file by its path, size, inode and times. One of those
// is the time of its last change, which no program can set back.
type cache struct {
	known map[[sha256.Size]byte]string
	// settled is the time after which a file could change again within one tick of the filesystem's clock.
	settled time.Time

	mutex   sync.Mutex
	records []byte
	learnt  bool
}

func readCache(name string) *cache {
	if name == "" {
		return nil
	}
	data, _ := os.ReadFile(name) // a cache that is missing, or of another format, is an empty one
	c := &cache{known: make(map[[sha256.Size]byte]string, len(data)/(2*sha256.Size)), settled: time.Now().Add(-2 * time.Second)}
	if records, ok := bytes.CutPrefix(data, []byte(cacheHeader)); ok && len(records)%(2*sha256.Size) == 0 {
		for record := range slices.Chunk(records, 2*sha256.Size) {
			c.known[[sha256.Size]byte(record)] = string(record[sha256.Size:])
		}
	}
	return c
}

// content returns the sum of a regular file, or "".
func (c *cache) content(name string, info fs.FileInfo) string {
	if !info.Mode().IsRegular() {
		return ""
	}
	changed, inode, told := changeTime(info)
	cached := c != nil && told && changed.Before(c.settled)
	var key [sha256.Size]byte
	var sum string
	if cached {
		key = sha256.Sum256(fmt.Appendf(nil, "%s\x00%d %d %d %d", name, info.Size(), inode, info.ModTime().UnixNano(), changed.UnixNano()))
		sum = c.known[key]
	}
	known := sum != ""
	if !known {
		var err error
		if sum, err = hashContent(name); err != nil {
			return ""
		}
	}
	if cached {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.records, c.learnt = append(append(c.records, key[:]...), sum...), c.learnt || !known
	}
	return sum
}

// write gives up in silence: the cache only saves time.
func (c *cache) write(name string) {
	if c == nil || !c.learnt {
		return
	}
	temp, err := os.CreateTemp(filepath.Dir(name), "tree-*")
	if err != nil {
		return
	}
	defer os.Remove(temp.Name())
	if _, err := temp.Write(append([]byte(cacheHeader), c.records...)); temp.Close() == nil && err == nil {
		_ = os.Rename(temp.Name(), name)
	}
}
