package apply

import (
	"errors"
	"io/fs"
	"path"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/diskfs"
)

// Rewrite replaces one file that belongs to no workspace with what edit makes of it, unless that is nil.
// It leaves either the old file or the new one, and calls edit again if someone saves the file meanwhile.
// The name has no link in it.
func Rewrite(fsys afero.Fs, name string, edit func(old []byte) ([]byte, error)) error {
	for attempt := 1; ; attempt++ {
		old, err := look(fsys, name)
		if err != nil {
			return err
		}
		if old.info == nil || !old.info.Mode().IsRegular() {
			return &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		text, err := edit(old.data)
		if err != nil || text == nil {
			return err
		}
		err = rewriteOnce(placed{fsys: fsys, name: name, sum: digest.Of(text), text: text, old: old.data}, old)
		if _, changed := errors.AsType[*changedError](err); !changed || attempt == attempts {
			return err
		}
	}
}

func rewriteOnce(p placed, old found) error {
	scratch := scratchIn(path.Dir(p.name), newToken())
	slot := path.Join(scratch, "f")
	err := makeScratch(p.fsys, scratch)
	if err == nil {
		err = write(p.fsys, slot, p.text, old.info.Mode().Perm(), writeOptions{exactMode: true, flush: true})
	}
	if err == nil {
		err = replace(p.fsys, slot, p.name, old.sum)
	}
	if err != nil {
		return errors.Join(err, clearScratch(p.fsys, scratch))
	}
	diskfs.AwaitWriters(p.fsys, slot)
	err = discard(p.fsys, slot, p.name, old.sum)
	if err != nil {
		undoErr := p.swapBack(slot)
		left, readErr := look(p.fsys, slot)
		if undoErr != nil || readErr != nil || left.info != nil && left.sum != old.sum {
			return diag.Errorf("%v", err).WithDetail("Another version of it is kept as %s.", slot).
				WithFix("Compare the two, and then delete the folder %s.", scratch)
		}
	}
	return errors.Join(err, clearScratch(p.fsys, scratch))
}
