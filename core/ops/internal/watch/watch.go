// Package watch notes all that an activation looks at: files, folders and variables. The next activation can
// then tell, from one lstat for each path, that nothing has changed, and knows the digests of the files that have not.
package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/statcache"
	"github.com/kit/kit/core/workspace"
)

// Watch is one activation's view of the disk. It is safe for concurrent use.
type Watch struct {
	workspace *workspace.Workspace
	// top is the workspace's folder, with a final slash.
	top string
	key string
	// stored is what the last activation saw, brought up to date, and memo is what it left if none of that has changed.
	stored []statcache.Entry
	memo   []byte

	mu sync.Mutex
	// entries holds each path, which is absolute unless it is under top.
	entries map[string]*entry
	// env holds a digest of each variable, since a value may be a secret.
	env map[string]string
	// blind means that something was read whose change would not show.
	blind bool
}

// entry is one path. It is also the file's description, so that a look needs no second lstat.
type entry struct {
	*statcache.Entry
	// used means that this activation looked at the path.
	used bool
	// outline is that of a folder, if this activation has asked for it.
	outline []string
}

// Start compares the disk with what the last activation saw. program is kit's own executable,
// since another kit may make other output. It returns nil where nothing can be watched.
func Start(w *workspace.Workspace, program string) *Watch {
	info, _ := os.Stat(program) // Without a program, the signature is zero.
	signature := statcache.SignatureOf(program, info)
	if signature.Changed == 0 {
		return nil
	}
	c := &Watch{
		workspace: w, top: asPrefix(w.Top), key: keyOf(w, signature),
		entries: map[string]*entry{}, env: map[string]string{},
	}
	saved, env, memo := c.load()
	if saved == nil {
		return c
	}
	const chunkSize = 128
	changed, err := parallel.Map(slices.Collect(slices.Chunk(saved.Entries, chunkSize)), c.refresh)
	if err != nil {
		return c
	}
	c.stored = saved.Entries
	for name, sum := range env {
		changed = append(changed, digest.Exact([]byte(w.Machine.Getenv(name))) != sum)
	}
	if !slices.Contains(changed, true) {
		c.memo = memo
	}
	return c
}

// refresh brings entries up to date, and reports whether any has changed.
func (c *Watch) refresh(entries []statcache.Entry) (changed bool, err error) {
	for i := range entries {
		e := &entries[i]
		now, err := c.lstat(e.Path)
		if err != nil {
			return false, err
		}
		if !c.isSame(e, now) {
			changed = true
			e.Sum = ""
		}
		e.Signature = now
		e.Listed = false
	}
	return changed, nil
}

func (c *Watch) isSame(e *statcache.Entry, now statcache.Signature) bool {
	if e.Signature == now {
		return true
	}
	// What appears in a folder does not matter if nobody has listed it.
	return e.Mode.IsDir() && !e.Listed && e.Mode == now.Mode && e.Inode == now.Inode && c.keepsOutline(e)
}

// HasChanged reports whether anything that was looked at through [Watch.Workspace] has changed since.
func (c *Watch) HasChanged() bool {
	for _, e := range c.entries {
		if !e.used {
			continue
		}
		if now, err := c.lstat(e.Path); err != nil || !c.isSame(e.Entry, now) {
			return true
		}
	}
	return c.blind
}

func (c *Watch) lstat(name string) (statcache.Signature, error) {
	name = c.abs(name)
	info, err := os.Lstat(name)
	if paths.Missing(err) {
		return statcache.Signature{}, nil
	}
	return statcache.SignatureOf(name, info), err
}

func (c *Watch) abs(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return c.top + name
}

// asPrefix returns a folder with forward slashes, and one at its end.
func asPrefix(dir string) string { return strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/" }

// Memo returns what the last activation gave to [Watch.Save], or nil if anything that it looked at has changed.
func (c *Watch) Memo() []byte { return c.memo }

// Workspace returns the workspace with all reading under watch. It is for
// planning: it may answer from what it saw when the watch started.
func (c *Watch) Workspace() *workspace.Workspace {
	for i := range c.stored {
		stored := &c.stored[i]
		if c.entries[stored.Path] == nil {
			c.entries[stored.Path] = &entry{Entry: stored}
		}
	}
	c.stored = nil
	w, machine := *c.workspace, c.workspace.Machine
	w.FS = c.wrap(w.FS, w.Top)
	w.Machine.Open = func(dir string) (afero.Fs, error) {
		fsys, err := machine.Open(dir)
		if err != nil {
			return nil, err
		}
		return c.wrap(fsys, dir), nil
	}
	w.Machine.Lstat = c.look
	w.Machine.Watch = func(file string) { c.Files(file) }
	w.Machine.Getenv = func(name string) string {
		value := machine.Getenv(name)
		c.update(func() { c.env[name] = digest.Exact([]byte(value)) })
		return value
	}
	return &w
}

// Files watches absolute paths, which need not exist.
func (c *Watch) Files(names ...string) {
	for _, name := range names {
		_, _ = c.look(name)
	}
}

// look describes an absolute path, and notes it.
func (c *Watch) look(name string) (fs.FileInfo, error) {
	info, err := c.workspace.Machine.Lstat(name)
	c.note(strings.TrimPrefix(filepath.ToSlash(name), c.top), info)
	return info, err
}

// known returns the entry of a path, or nil.
func (c *Watch) known(prefix, name string) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[prefix+name]
	if e != nil {
		e.used = true
	}
	return e
}

// note keeps the first sight of a path. That comes before any reading, so a later change shows next time.
func (c *Watch) note(path string, info fs.FileInfo) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[path]
	if e == nil {
		e = &entry{Entry: &statcache.Entry{Path: path, Signature: statcache.SignatureOf(c.abs(path), info)}}
		c.entries[path] = e
	}
	e.used = true
	return e
}

func (c *Watch) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}
