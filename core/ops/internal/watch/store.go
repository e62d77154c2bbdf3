package watch

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/workspace"
)

// The file is a line of JSON, the memo, the entries and a checksum. It needs no
// format version: only the very program that wrote it reads it.
const fileName = "watched"

type header struct {
	Key     string
	Env     map[string]string
	Memo    int
	Entries int
}

type contents struct {
	header
	memo    []byte
	entries []entry
}

func keyOf(w *workspace.Workspace, program signature) string {
	return digest.Exact(fmt.Append(nil, program, w.Top, w.State, w.Machine.UserHome, os.Getuid()))
}

// load returns nil for a file that is missing, damaged or another program's: it is only a cache.
func (c *Watch) load() *contents {
	name := c.workspace.Path(workspace.LocalDir, fileName)
	info, _ := paths.Lstat(c.workspace.FS, name)
	if info == nil || !info.Mode().IsRegular() || info.Size() > 1<<30 {
		return nil
	}
	data, _ := tree.ReadFile(c.workspace.FS, name, info.Size())
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	var saved contents
	line, data, _ := bytes.Cut(data[:end], []byte("\n"))
	if json.Unmarshal(line, &saved.header) != nil || saved.Key != c.key {
		return nil
	}
	if saved.Memo > 0 {
		saved.memo = data[:saved.Memo]
	}
	saved.entries = make([]entry, saved.Entries)
	rest := string(data[saved.Memo:])
	for i := range saved.entries {
		rest = saved.entries[i].decode(rest)
	}
	return &saved
}

const numbers, listedFlag, askedFlag = 6, 1, 2

func (e *entry) encode(out []byte) []byte {
	flags := int64(0)
	if e.listed {
		flags |= listedFlag
	}
	if e.asked {
		flags |= askedFlag
	}
	for _, n := range [numbers]int64{int64(e.mode), e.inode, e.size, e.modified, e.changed, flags} {
		out = binary.LittleEndian.AppendUint64(out, uint64(n))
	}
	return append(append(append(append(out, e.path...), 0), e.sum...), 0)
}

func (e *entry) decode(text string) (rest string) {
	number := func(i int) int64 { return int64(binary.LittleEndian.Uint64([]byte(text[8*i : 8*i+8]))) }
	e.signature = signature{fs.FileMode(number(0)), number(1), number(2), number(3), number(4)}
	e.listed, e.asked = number(5)&listedFlag != 0, number(5)&askedFlag != 0
	e.path, rest, _ = strings.Cut(text[8*numbers:], "\x00")
	e.sum, rest, _ = strings.Cut(rest, "\x00")
	return rest
}

// Save stores what was seen, as it is after the transaction, whose files were all written before
// staged. The memo may be nil. A failure only makes the next activation slower.
func (c *Watch) Save(t *apply.Transaction, staged time.Time, memo []byte) error {
	if err := c.follow(t, staged); err != nil {
		return err
	}
	if c.blind {
		memo = nil
	}
	w := c.workspace
	if err := apply.MakeLocal(w); err != nil {
		return err
	}
	name := w.Path(workspace.LocalDir, fileName)
	draft := name + ".new"
	_ = w.FS.Remove(draft) // left by a crash, or another process's, which then saves nothing
	file, err := w.FS.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	newest, err := c.write(file, memo)
	if err = errors.Join(err, file.Close()); err == nil {
		err = c.outwait(draft, newest)
	}
	// ext4 flushes a file that is renamed over another, which a cache is not worth.
	_ = w.FS.Remove(name)
	if err != nil {
		_ = w.FS.Remove(draft)
		return err
	}
	return w.FS.Rename(draft, name)
}

// follow brings the entries in line with what the transaction did.
func (c *Watch) follow(t *apply.Transaction, staged time.Time) error {
	fresh, err := parallel.Map(t.Changes, func(change apply.Change) (e *entry, err error) {
		e = &entry{path: change.Path, used: true, asked: true}
		if change.New == nil {
			return e, nil
		}
		if e.signature, err = c.lstat(e.path); err == nil && (e.size != change.New.Size || e.modified > staged.UnixNano()) {
			err = errors.New(change.Path + " was changed just after it was written")
		}
		if err == nil {
			e.sum, err = change.New.Sum()
		}
		return e, err
	})
	if err != nil {
		return err
	}
	dirs := map[string]bool{".": true}
	touch := func(dir string) {
		for ; !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	for i, e := range fresh {
		c.entries[e.path] = e
		touch(path.Dir(t.Changes[i].Path))
	}
	for _, dir := range t.Prune {
		touch(dir)
	}
	delete(dirs, ".")
	for dir := range dirs {
		e := c.entries[dir]
		if e == nil || !e.mode.IsDir() {
			// Nobody looked into a folder that was missing, so all that appears in it must show.
			e = &entry{path: dir, listed: true, used: true, asked: true}
			c.entries[e.path] = e
		} else if e.listed {
			continue // what was read from it may no longer be so
		}
		if e.signature, err = c.lstat(e.path); err != nil {
			return err
		}
	}
	return nil
}

// write returns the newest change time among the entries.
func (c *Watch) write(file io.Writer, memo []byte) (newest int64, err error) {
	head := header{Key: c.key, Env: c.env, Memo: len(memo)}
	for _, e := range c.entries {
		if e.used {
			head.Entries++
		}
	}
	sum := crc32.NewIEEE()
	out := bufio.NewWriterSize(io.MultiWriter(file, sum), 64<<10)
	if err := json.NewEncoder(out).Encode(head); err != nil {
		return 0, err
	}
	_, _ = out.Write(memo) // Flush reports a failure
	for _, e := range c.entries {
		if e.used {
			newest = max(newest, e.changed)
			_, _ = out.Write(e.encode(out.AvailableBuffer()))
		}
	}
	if err := out.Flush(); err != nil {
		return 0, err
	}
	_, err = file.Write(binary.LittleEndian.AppendUint32(nil, sum.Sum32()))
	return newest, err
}

// outwait lets the filesystem's clock pass the newest change. Within the same
// tick, an edit would get the same change time and not show.
func (c *Watch) outwait(name string, newest int64) error {
	const patience = 20
	for waited := range patience {
		now, err := c.lstat(name)
		if err != nil || now.changed > newest {
			return err
		}
		time.Sleep(time.Duration(min(waited, 1)) * time.Millisecond)
		if err := c.workspace.FS.Chmod(name, 0o600); err != nil {
			return err
		}
	}
	return errors.New("the filesystem's clock is too coarse")
}
