package watch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/statcache"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

const fileName = "watched"

// note is what a watch stores beside its entries.
type note struct {
	// Key tells this program and this workspace from all others.
	Key string
	// Env holds the variables that were read.
	Env map[string]string
}

func keyOf(w *workspace.Workspace, program statcache.Signature) string {
	return digest.Exact(fmt.Append(nil, program, w.Top, w.State, w.Machine.UserHome, os.Getuid()))
}

// load returns what the last activation stored, or nil if another program or workspace stored it.
func (c *Watch) load() (saved *statcache.Cache, env map[string]string, memo []byte) {
	saved = statcache.Load(c.workspace.FS, c.workspace.Path(workspace.LocalDir, fileName))
	if saved == nil {
		return nil, nil, nil
	}
	line, memo, _ := bytes.Cut(saved.Note, []byte("\n"))
	stored, isNote := textcodec.As[note](line)
	if !isNote || stored.Key != c.key {
		return nil, nil, nil
	}
	return saved, stored.Env, memo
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
	if err := apply.MakeLocalDir(c.workspace); err != nil {
		return err
	}
	line, err := textcodec.JSON(note{Key: c.key, Env: c.env})
	if err != nil {
		return err
	}
	cache := statcache.Cache{Note: slices.Concat(line, []byte("\n"), memo)}
	cache.Entries = make([]statcache.Entry, 0, len(c.entries))
	for _, e := range c.entries {
		if e.used {
			cache.Entries = append(cache.Entries, *e.Entry)
		}
	}
	return cache.Save(c.workspace.FS, c.workspace.Path(workspace.LocalDir, fileName))
}

// follow brings the entries in line with what the transaction did.
func (c *Watch) follow(t *apply.Transaction, staged time.Time) error {
	written, err := parallel.Map(t.Changes, func(change apply.Change) (*entry, error) {
		return c.entryAfter(change, staged)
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
	for _, e := range written {
		c.entries[e.Path] = e
		touch(path.Dir(e.Path))
	}
	for _, dir := range t.Prune {
		touch(dir)
	}
	for dir := range dirs {
		if e := c.entries[dir]; e != nil && e.Entry.Mode.IsDir() && e.Sum != "" && len(t.Changes) > 0 {
			c.followOutline(e, t)
		}
	}
	delete(dirs, ".")
	for dir := range dirs {
		e := c.entries[dir]
		if e == nil || !e.Entry.Mode.IsDir() {
			// Nobody looked into a folder that was missing, so all that appears in it must show.
			e = &entry{Entry: &statcache.Entry{Path: dir, Listed: true}, used: true}
			c.entries[dir] = e
		} else if e.Listed {
			continue // What was read from it may no longer be so, and its old signature says that.
		}
		e.Signature, err = c.lstat(dir)
		if err != nil {
			return err
		}
	}
	return nil
}

// entryAfter describes a file that the transaction has written or removed.
func (c *Watch) entryAfter(change apply.Change, staged time.Time) (*entry, error) {
	e := &entry{Entry: &statcache.Entry{Path: change.Path}, used: true}
	if change.New == nil {
		return e, nil
	}
	now, err := c.lstat(e.Path)
	if err != nil {
		return nil, err
	}
	if now.Size != change.New.Size || now.Modified > staged.UnixNano() {
		return nil, errors.New(change.Path + " was changed just after it was written")
	}
	e.Signature = now
	e.Sum, err = change.New.Sum()
	return e, err
}
