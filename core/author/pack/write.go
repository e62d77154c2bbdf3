package pack

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/kit/packaging"
)

// Changed reports whether the folder is out of date.
func (p *Plan) Changed() bool {
	return slices.ContainsFunc(p.Files, func(f File) bool { return f.Action != plan.Unchanged })
}

// Write brings the folder up to date. After an error, the folder is as it was.
func (p *Plan) Write() error {
	if !p.Changed() {
		return nil
	}
	w := &writer{folder: p.folder}
	err := w.write(p.Files)
	if err == nil {
		return os.RemoveAll(w.scratch)
	}
	fault := diag.Errorf("cannot write the plugin: %v", err).In(p.folder.label).
		WithFix("Check the permissions and the free space there.")
	for _, undo := range slices.Backward(w.undo) {
		if err := undo(); err != nil {
			return fault.WithDetail("The changes could not all be undone: %v.", err)
		}
	}
	return fault.WithDetail("Nothing was changed.")
}

// writer changes the output folder, and notes how to undo each step.
type writer struct {
	*folder
	scratch string
	undo    []func() error
}

// write puts all new content into a scratch folder first, so that only renames are left to fail.
func (w *writer) write(files []File) error {
	if err := w.makeScratch(); err != nil {
		return err
	}
	staged := func(i int) string { return filepath.Join(w.scratch, strconv.Itoa(i)) }
	for i, f := range files {
		if f.Action != plan.Create && f.Action != plan.Update {
			continue
		}
		mode := fs.FileMode(0o644)
		if f.content.Executable {
			mode = 0o755
		}
		data, _ := f.content.Read() // It is in memory.
		if err := os.WriteFile(staged(i), data, mode); err != nil {
			return err
		}
	}
	for i, f := range files {
		// The old record stays until the new one replaces it, so that an interrupted packing can be finished.
		if f.Action != plan.Remove && f.Action != plan.Update || f.Path == packaging.PackRecordFile {
			continue
		}
		if err := w.rename(w.abs(f.Path), staged(i)+".old"); err != nil {
			return err
		}
		if f.Action == plan.Remove {
			w.prune(path.Dir(f.Path))
		}
	}
	// The record comes last. A new folder has it first, which marks the folder as output from the start.
	for step := range files {
		i := step
		if w.record == nil {
			i = (step + len(files) - 1) % len(files)
		}
		if files[i].Action != plan.Create && files[i].Action != plan.Update {
			continue
		}
		if err := w.rename(staged(i), w.abs(files[i].Path)); err != nil {
			return err
		}
	}
	return nil
}

// makeScratch makes a folder on the same disk as the output, since a rename cannot leave a disk.
func (w *writer) makeScratch() (err error) {
	if err := w.makeFolder(w.dir); err != nil {
		return err
	}
	w.scratch, err = os.MkdirTemp(w.dir, ".kit-pack-")
	if err == nil {
		w.undo = append(w.undo, func() error { return os.RemoveAll(w.scratch) })
	}
	return err
}

func (w *writer) makeFolder(dir string) error {
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := w.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	w.undo = append(w.undo, func() error { return os.Remove(dir) })
	return nil
}

func (w *writer) rename(from, to string) error {
	if err := w.makeFolder(filepath.Dir(to)); err != nil {
		return err
	}
	if err := diskfs.Rename(from, to); err != nil {
		return err
	}
	w.undo = append(w.undo, func() error { return diskfs.Rename(to, from) })
	return nil
}

// prune removes a folder, and those above it, for as long as they are empty.
func (w *writer) prune(name string) {
	for ; name != "."; name = path.Dir(name) {
		dir := w.abs(name)
		if err := os.Remove(dir); err != nil {
			return
		}
		w.undo = append(w.undo, func() error { return os.Mkdir(dir, 0o755) })
	}
}
