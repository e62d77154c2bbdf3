package watch

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/nested"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/statcache"
)

// Each activation outlines all of a project's folders. An editor changes a folder with each save, so for such a
// folder the entry holds a digest of its outline, and only a change to that counts.

// Outline implements [nested.Outliner].
func (f *watchedFS) Outline(dir string) ([]string, error) {
	e, err := f.look(dir)
	if err != nil {
		return nil, err
	}
	names := nested.Outline(f.Fs, dir)
	f.watch.update(func() { e.Sum, e.outline = sumOf(names), names })
	return names, nil
}

func sumOf(outline []string) string { return digest.Exact([]byte(strings.Join(outline, "\x00"))) }

// keepsOutline reports whether a folder that has changed has the outline that it had, or was not outlined.
func (c *Watch) keepsOutline(e *statcache.Entry) bool {
	return e.Sum == "" || e.Sum == sumOf(nested.Outline(c.workspace.FS, e.Path))
}

// followOutline gives a folder the outline that it has after a transaction, unless someone else has changed it too.
func (c *Watch) followOutline(e *entry, t *apply.Transaction) {
	names := nested.Outline(c.workspace.FS, e.Path)
	isKits := func(name string) bool {
		file := path.Join(e.Path, name)
		return slices.ContainsFunc(t.Changes, func(change apply.Change) bool {
			return change.Path == file || strings.HasPrefix(change.Path, file+"/")
		})
	}
	if slices.Equal(slices.DeleteFunc(slices.Clone(names), isKits), slices.DeleteFunc(e.outline, isKits)) {
		e.Sum = sumOf(names)
	} else {
		c.blind = true
	}
}
