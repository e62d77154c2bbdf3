// Package watch remembers what an activation looked at, so that the next one
// can tell from one lstat a file that it is unchanged. It compares inode and
// change time too, which no program can set, so an edit that keeps size and
// modification time shows. Where the system has no change time, it remembers nothing.
package watch

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/workspace"
)

// Watch is one activation's view of the disk. It is safe for concurrent use.
type Watch struct {
	workspace *workspace.Workspace
	// top is the workspace's folder, with a final slash.
	top string
	// key tells this program and this workspace from all others.
	key string
	// memo is what the last activation left for this one, and edited what has changed since.
	memo   []byte
	edited []string

	mu sync.Mutex
	// stored is what the last activation saw, brought up to date. entries is made from it on first use.
	stored       []entry
	entries      map[string]*entry
	env, lastEnv map[string]string
	// scratch spares an allocation for each look-up.
	scratch []byte
	// blind means that something was read whose change would not show.
	blind bool
}

// entry is one path, which is absolute unless it is under the top of the workspace.
type entry struct {
	path string
	signature
	// sum is the digest of a file's content, if it is known.
	sum string
	// listed means that a folder's entries were read, and used that this activation looked at the path.
	listed, used bool
	// asked means that the path was asked about by name, and not only met in a listing.
	asked bool
	// wasListed and wasAsked are as the last activation had them.
	wasListed, wasAsked bool
}

// signature changes whenever a file does. It is zero if nothing is there.
type signature struct {
	mode                           fs.FileMode
	inode, size, modified, changed int64
}

func (e *entry) matches(now signature) bool {
	if e.mode.IsDir() && !e.listed {
		return e.mode == now.mode && e.inode == now.inode
	}
	return e.signature == now
}

// Start compares the disk with what the last activation saw. program is kit's
// own executable, since another kit may make other output. It returns nil where nothing can be watched.
func Start(w *workspace.Workspace, program string) *Watch {
	info, err := os.Stat(program)
	if err != nil || signatureOf(info).changed == 0 {
		return nil
	}
	c := &Watch{workspace: w, top: strings.TrimSuffix(w.Top, "/") + "/", key: keyOf(w, signatureOf(info)), env: map[string]string{}}
	saved := c.load()
	if saved == nil {
		return c
	}
	c.stored, c.lastEnv = saved.entries, saved.Env
	chunks, err := parallel.Map(slices.Collect(slices.Chunk(c.stored, 128)), c.refresh)
	if err != nil {
		c.stored = nil
		return c
	}
	for name, value := range saved.Env {
		if w.Machine.Getenv(name) != value {
			return c
		}
	}
	for _, was := range slices.Concat(chunks...) {
		if was.asked {
			return c
		}
		c.edited = append(c.edited, was.path)
	}
	c.memo = saved.memo
	return c
}

// refresh brings entries up to date, and returns those that have changed, as they were.
func (c *Watch) refresh(entries []entry) (changed []entry, err error) {
	for i := range entries {
		e := &entries[i]
		now, err := c.lstat(e.path)
		if err != nil {
			return nil, err
		}
		if !e.matches(now) {
			changed, e.sum = append(changed, *e), ""
		}
		e.signature, e.wasListed, e.listed, e.wasAsked, e.asked = now, e.listed, false, e.asked, false
	}
	return changed, nil
}

func (c *Watch) lstat(name string) (signature, error) {
	if !path.IsAbs(name) {
		name = c.top + name
	}
	info, err := os.Lstat(name)
	if paths.Missing(err) {
		return signature{}, nil
	}
	return signatureOf(info), err
}

// Memo returns what was given to [Watch.Save], and the paths that have changed since. The memo is
// nil unless they were all met only by listing folders, as a kit's files are, and no output or setting is.
func (c *Watch) Memo() (memo []byte, edited []string) { return c.memo, c.edited }

// Workspace returns the workspace with all reading under watch. It is for
// planning: it may answer from what it saw when the watch started.
func (c *Watch) Workspace() *workspace.Workspace {
	c.entries, c.memo = make(map[string]*entry, len(c.stored)), nil
	for i := range c.stored {
		c.entries[c.stored[i].path] = &c.stored[i]
	}
	w, machine := *c.workspace, c.workspace.Machine
	w.FS = c.wrap(w.FS, w.Top)
	w.Machine.Open = func(dir string) (afero.Fs, error) {
		fsys, err := machine.Open(dir)
		if err != nil {
			return nil, err
		}
		return c.wrap(fsys, dir), nil
	}
	w.Machine.Lstat = func(name string) (fs.FileInfo, error) {
		info, err := machine.Lstat(name)
		c.ask(c.note(strings.TrimPrefix(name, c.top), info))
		return info, err
	}
	w.Machine.Watch = func(file string) { _, _ = w.Machine.Lstat(file) }
	w.Machine.Getenv = func(name string) string {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.env[name] = machine.Getenv(name)
		return c.env[name]
	}
	return &w
}

// KeepAsked goes on watching all that the last activation asked about, and its variables, for a caller that reuses its results.
func (c *Watch) KeepAsked() {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.Copy(c.env, c.lastEnv)
	for i := range c.stored {
		if e := &c.stored[i]; e.wasAsked {
			e.used, e.asked, e.listed = true, true, e.listed || e.wasListed
		}
	}
}

// known returns the entry of a path, or nil.
func (c *Watch) known(prefix, name string) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scratch = append(append(c.scratch[:0], prefix...), name...)
	e := c.entries[string(c.scratch)]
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
		e = &entry{path: path, signature: signatureOf(info)}
		c.entries[path] = e
	}
	e.used = true
	return e
}

func (c *Watch) ask(e *entry) { c.update(func() { e.asked = true }) }

func (c *Watch) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

func signatureOf(info fs.FileInfo) signature {
	if info == nil {
		return signature{}
	}
	s := signature{mode: info.Mode(), size: info.Size(), modified: info.ModTime().UnixNano()}
	s.inode, s.changed = identity(info)
	return s
}
