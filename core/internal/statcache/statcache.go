// Package statcache remembers files by what the system says of them, so that a file which has not changed
// need not be read again. It compares the inode and the change time too, which no program can set, so an edit
// that keeps the size and the modification time shows. Where the system has no change time, it remembers nothing.
package statcache

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
)

// Signature changes whenever a file does. It is zero if nothing is there.
type Signature struct {
	Mode fs.FileMode
	// Modified and Changed are in nanoseconds. Changed is zero on a system that does not tell it.
	Inode, Size, Modified, Changed int64
}

// SignatureOf returns the signature of the file at a path of the disk. Its description is nil if it does not exist.
func SignatureOf(file string, info fs.FileInfo) Signature {
	if info == nil {
		return Signature{}
	}
	s := Signature{Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano()}
	s.Inode, s.Changed = identity(file, info)
	return s
}

// Entry is what is remembered of one path.
type Entry struct {
	Path string
	Signature
	// Sum is a digest of a file's content, if one is known.
	Sum string
	// Listed means that a folder's entries were read.
	Listed bool
}

// Cache is the content of a cache's file.
type Cache struct {
	// Note is the caller's own. It should say who may use the entries, since the file has no format version.
	Note    []byte
	Entries []Entry
}

// The file holds the note, the entries and a checksum. Each text follows its length.
const magic = "kit stat cache 2\n"

// Load returns nil for a file that is missing or damaged, since it is only a cache.
func Load(fsys afero.Fs, name string) *Cache {
	const largest = 1 << 30
	info, _ := paths.Lstat(fsys, name)
	if info == nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	data, _ := tree.ReadFile(fsys, name, info.Size())
	end := len(data) - crc32.Size
	if end < len(magic) || !bytes.HasPrefix(data, []byte(magic)) ||
		crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	r := reader{rest: string(data[len(magic):end])}
	c := &Cache{Note: []byte(r.text())}
	c.Entries = make([]Entry, 0, min(max(r.number(), 0), int64(len(r.rest))))
	for r.rest != "" {
		e := Entry{Path: r.text(), Sum: r.text(), Listed: r.number() != 0}
		e.Signature = Signature{
			Mode: fs.FileMode(r.number()), Inode: r.number(), Size: r.number(),
			Modified: r.number(), Changed: r.number(),
		}
		c.Entries = append(c.Entries, e)
	}
	return c
}

// reader takes values from the front of a text. Past its end, it gives zeros.
type reader struct{ rest string }

func (r *reader) take(size int64) string {
	size = min(max(size, 0), int64(len(r.rest)))
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *reader) number() int64 {
	number, size := binary.Varint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	r.take(int64(max(size, 1)))
	return number
}

func (r *reader) text() string { return r.take(r.number()) }

func appendNumbers(out []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		out = binary.AppendVarint(out, n)
	}
	return out
}

func appendText(out []byte, text string) []byte {
	return append(appendNumbers(out, int64(len(text))), text...)
}

// Save stores a cache. It returns once a further change to any of the files would get a later change time.
func (c *Cache) Save(fsys afero.Fs, name string) error {
	return diskfs.Replace(fsys, name, 0o600, func(file afero.File) error {
		// ext4 flushes a file that is renamed over another, which a cache is not worth.
		_ = fsys.Remove(name)
		newest, err := c.write(file)
		if err != nil {
			return err
		}
		return waitForClock(file, newest)
	})
}

// write returns the newest change time among the entries.
func (c *Cache) write(file io.Writer) (newest int64, err error) {
	sum := crc32.NewIEEE()
	out := bufio.NewWriterSize(io.MultiWriter(file, sum), 64<<10)
	// Flush reports a failure of any write.
	_, _ = out.Write(appendNumbers(appendText([]byte(magic), string(c.Note)), int64(len(c.Entries))))
	for i := range c.Entries {
		e := &c.Entries[i]
		newest = max(newest, e.Changed)
		listed := int64(0)
		if e.Listed {
			listed = 1
		}
		encoded := appendText(appendText(out.AvailableBuffer(), e.Path), e.Sum)
		_, _ = out.Write(appendNumbers(encoded, listed, int64(e.Mode), e.Inode, e.Size, e.Modified, e.Changed))
	}
	if err := out.Flush(); err != nil {
		return 0, err
	}
	_, err = file.Write(binary.LittleEndian.AppendUint32(nil, sum.Sum32()))
	return newest, err
}

// waitForClock touches the file until the filesystem's clock has passed the newest change.
// Within the same tick, an edit would get the same change time and not show.
func waitForClock(file afero.File, newest int64) error {
	const mostTries = 40
	for try := range mostTries {
		info, err := file.Stat()
		if err != nil || SignatureOf(file.Name(), info).Changed > newest {
			return err
		}
		if try > 0 {
			time.Sleep(time.Millisecond)
		}
		if _, err := file.WriteAt([]byte(magic), 0); err != nil {
			return err
		}
	}
	return errors.New("the filesystem's clock is too coarse")
}
