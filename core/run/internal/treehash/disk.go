package treehash

import (
	"context"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/statcache"
)

// cache spares reading the files that have not changed. Git's index cannot serve for that, since it compares whole
// seconds, and knows a file only as its filters have changed it.
type cache struct {
	file, top string
	// entries is sorted by path.
	entries []statcache.Entry
}

func readCache(name string) *cache {
	c := &cache{file: name}
	if stored := statcache.Load(afero.NewOsFs(), name); stored != nil {
		c.top, c.entries = string(stored.Note), stored.Entries
	}
	return c
}

// lookAhead starts to look at the files that the cache knows. The function that it returns waits for their signatures.
func (c *cache) lookAhead(top string) func() []statcache.Signature {
	if top != c.top {
		c.top, c.entries = top, nil
	}
	done := make(chan []statcache.Signature)
	go func() { done <- statcache.SignaturesOf(top, c.entries) }()
	return func() []statcache.Signature { return <-done }
}

// describe completes a sorted list of files, and leaves out those that are gone.
// ahead has the present signature of each of the cache's entries, or is nil.
func (c *cache) describe(ctx context.Context, top string, files []File, ahead []statcache.Signature) ([]File, error) {
	// A file that has just changed is not remembered, since it may change again within the same tick of the clock.
	settled := time.Now().Add(-2 * time.Second).UnixNano()
	var unknown []*unknownFile
	at := 0
	for i := range files {
		f := &files[i]
		for at < len(ahead) && c.entries[at].Path < f.Path {
			at++
		}
		if at < len(ahead) && c.entries[at].Path == f.Path && c.entries[at].Signature == ahead[at] {
			f.take(c.entries[at])
		} else {
			unknown = append(unknown, &unknownFile{File: f})
		}
	}
	err := parallel.Each(unknown, func(u *unknownFile) error {
		u.read(top)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	var learnt []statcache.Entry
	for _, u := range unknown {
		if u.entry.Sum != "" && max(u.entry.Changed, u.entry.Modified) < settled {
			learnt = append(learnt, u.entry)
		}
	}
	c.learn(top, ahead, learnt)
	return slices.DeleteFunc(files, func(f File) bool { return f.ID == "" }), nil
}

func (f *File) take(entry statcache.Entry) {
	f.ID, f.Modified = entry.Sum, entry.Modified
	f.IsLink, f.IsExecutable = entry.Mode&fs.ModeSymlink != 0, entry.Mode&0o100 != 0
}

// learn stores new entries, unless it takes less time to read their files again than to write the cache.
func (c *cache) learn(top string, ahead []statcache.Signature, learnt []statcache.Entry) {
	const perFile, perEntry = 16 << 10, 400 // The work, in bytes hashed, of opening a file and of storing an entry.
	var work int64
	for i := range learnt {
		work += learnt[i].Size + perFile
	}
	if c.file == "" || work <= int64(len(c.entries))*perEntry {
		return
	}
	for i, now := range ahead {
		if c.entries[i].Signature == now {
			learnt = append(learnt, c.entries[i])
		}
	}
	slices.SortFunc(learnt, func(a, b statcache.Entry) int { return strings.Compare(a.Path, b.Path) })
	c.top, c.entries = top, learnt
	stored := statcache.Cache{Note: []byte(top), Entries: learnt}
	_ = stored.Save(afero.NewOsFs(), c.file) // The cache only saves time.
}

// unknownFile is a file that must be read.
type unknownFile struct {
	*File
	entry statcache.Entry
}

// read leaves the file without an ID if it is gone, or has become a folder.
func (u *unknownFile) read(top string) {
	full := filepath.Join(top, u.Path)
	info, err := os.Lstat(full)
	if err != nil || info.IsDir() {
		return
	}
	u.entry = statcache.Entry{Path: u.Path, Signature: statcache.SignatureOf(full, info), Sum: idOf(full, info)}
	u.take(u.entry)
}

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func idOf(name string, info fs.FileInfo) string {
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(name) // A socket or a device has no content to speak of.
		return IDOf([]byte(target))
	}
	content, err := os.Open(name)
	if err != nil {
		return IDOf(fmt.Appendf(nil, "unreadable %d %d", info.Size(), info.ModTime().UnixNano()))
	}
	defer content.Close()
	return blobID(content, info.Size())
}

// IDOf returns the name that git would give to some content.
func IDOf(content []byte) string {
	return blobID(strings.NewReader(string(content)), int64(len(content)))
}

func blobID(content io.Reader, size int64) string {
	sum, buffer := sha1.New(), buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	fmt.Fprintf(sum, "blob %d\x00", size)
	// A bare file would bring a buffer of its own. One that fails halfway gets another name, which is right.
	_, _ = io.CopyBuffer(sum, struct{ io.Reader }{content}, buffer[:])
	return hex.EncodeToString(sum.Sum(nil))
}
