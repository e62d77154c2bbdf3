package apply

import (
	"context"
	"io/fs"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/workspace"
)

// scratchPlace says where kit's own files wait during a transaction. A user's file always waits in its own folder.
type scratchPlace int

const (
	// scratchInLocal uses one scratch folder, in kit's local folder.
	scratchInLocal scratchPlace = iota
	// scratchBesideFiles uses a scratch folder in each folder that changes.
	scratchBesideFiles
)

// commit journals what is there now, writes all new content into scratch folders, and only then moves files.
// Removing the journal is the point of no return.
func commit(ctx context.Context, w *workspace.Workspace, t *Transaction, place scratchPlace, outcome *Outcome) error {
	for name, want := range t.MustBeUnchanged {
		if _, err := expect(w.FS, name, want); err != nil {
			return err
		}
	}
	j, err := newJournal(w, t, place)
	if err != nil {
		return err
	}
	j.Home = w.Home()
	c := committer{w: w, j: j, outcome: outcome}
	// Removals come before additions, so that a file can take a folder's place and the reverse.
	for _, phase := range []func(context.Context) error{
		c.writeJournal, c.stage, c.keepBackups, c.removeOld, c.placeNew, c.applyRenames, c.finish,
	} {
		if err == nil {
			err = phase(ctx)
		}
	}
	if err == nil {
		return nil
	}
	warnings, undoErr := undo(w, j)
	outcome.Warnings.Add(warnings...)
	if undoErr != nil {
		return diag.Errorf("%v", err).WithDetail("Undoing the change failed too: %v", undoErr).
			WithFix("Once that is mended, the next kit command that writes will finish undoing it.")
	}
	return err
}

type committer struct {
	w       *workspace.Workspace
	j       *journal
	outcome *Outcome
}

// stage writes all new content. Until it has, a mark tells recovery that nothing in a scratch folder is the user's.
func (c *committer) stage(ctx context.Context) error {
	mark := c.w.Path(workspace.LocalDir, stagingFile)
	if err := removeIfThere(c.w.FS, mark); err != nil {
		return err
	}
	if err := write(c.w.FS, mark, nil, 0o600, writeOptions{}); err != nil {
		return err
	}
	if err := c.writeNew(ctx); err != nil {
		return err
	}
	c.outcome.Staged = time.Now()
	return c.w.FS.Remove(mark)
}

func (c *committer) writeNew(ctx context.Context) error {
	create := func(dir string) error { return makeScratch(c.w.FS, dir) }
	if err := parallel.EachInterleaved(c.j.usedScratch(), create); err != nil {
		return err
	}
	scratch := c.openScratch()
	defer scratch.close()
	makeDir := func(dir string) error {
		fsys, name := scratch.reach(dir)
		return fsys.Mkdir(name, 0o777)
	}
	for _, level := range c.j.stagedDirs() {
		if err := parallel.EachInterleaved(level, makeDir); err != nil {
			return err
		}
	}
	return parallel.EachInterleaved(c.j.Steps, func(s *step) error {
		if s.change.New == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		data, err := s.change.New.Read()
		if err != nil {
			return err
		}
		if digest.Of(data) != s.New {
			return &changedError{"the source of " + s.Path}
		}
		fsys, name := scratch.reach(s.staged)
		replaces := s.Old != ""
		options := writeOptions{exactMode: replaces, flush: replaces && s.change.HoldsUserText}
		return write(fsys, name, data, s.newMode(), options)
	})
}

func (s *step) newMode() fs.FileMode {
	switch {
	case s.Old == "" && s.change.New.Executable:
		return 0o777
	case s.Old == "":
		return 0o666
	case s.change.HoldsUserText:
		return s.Mode
	case s.change.New.Executable:
		return s.Mode | (s.Mode&0o444)>>2 // Whoever may read the file may execute it.
	}
	return s.Mode &^ 0o111
}

func (c *committer) keepBackups(context.Context) error {
	for _, s := range c.j.Steps {
		if !s.change.Backup {
			continue
		}
		old, err := expect(c.w.FS, s.Path, s.Old)
		if err == nil {
			c.outcome.Backup, err = saveBackup(c.w, c.j, s.Path, old.data, s.Mode)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *committer) finish(ctx context.Context) error {
	remove := func(dir string) error { return clearScratch(c.w.FS, dir) }
	if err := parallel.EachInterleaved(c.j.usedScratch(), remove); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.w.FS.Remove(c.w.Path(workspace.LocalDir, journalFile))
}
