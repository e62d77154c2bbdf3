package apply

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
)

// Someone can save a file just after any look at it. So a file is never deleted or overwritten where it stands:
// it is moved to a scratch folder, where nobody can open it any more, and is checked there.

// each moves the files of the steps that it picks, and checks what was displaced, until the command is interrupted.
func (c *committer) each(ctx context.Context, pick func(*step) bool, move func(*step) error) error {
	scratch := c.openScratch()
	defer scratch.close()
	return parallel.EachInterleaved(c.j.Steps, func(s *step) error {
		if ctx.Err() != nil || !pick(s) {
			return ctx.Err()
		}
		if err := move(s); err != nil {
			return err
		}
		s.moved = true
		if s.Old == "" {
			return nil
		}
		fsys, slot := scratch.reach(s.staged)
		if s.change.HoldsUserText {
			diskfs.AwaitWriters(fsys, slot)
		}
		return discard(fsys, slot, s.Path, s.Old)
	})
}

func (c *committer) removeOld(ctx context.Context) error {
	if err := c.each(ctx, func(s *step) bool { return s.New == "" }, c.remove); err != nil {
		return err
	}
	used := c.j.usedScratch()
	for _, dir := range c.j.Pruned {
		scratch := scratchIn(dir.Path, c.j.Token)
		if _, isUsed := slices.BinarySearch(used, scratch); isUsed {
			if err := clearScratch(c.w.FS, scratch); err != nil {
				return err
			}
		}
		if err := removeIfEmpty(c.w.FS, dir.Path); err != nil {
			return err
		}
	}
	return nil
}

func (c *committer) remove(s *step) error {
	return raced(c.w.FS.Rename(s.Path, s.staged), s.Path)
}

func (c *committer) placeNew(ctx context.Context) error {
	for i, dir := range c.j.NewDirs {
		if err := diskfs.RenameNew(c.w.FS, c.j.beside(dir, "d", i), dir); err != nil {
			return raced(err, dir)
		}
	}
	// The user's files come last, so that they are seldom changed and changed back.
	isKitsFile := func(s *step) bool { return s.New != "" && !s.inNewDir && !s.change.HoldsUserText }
	isUsersFile := func(s *step) bool { return s.New != "" && !s.inNewDir && s.change.HoldsUserText }
	if err := c.each(ctx, isKitsFile, c.place); err != nil {
		return err
	}
	return c.each(ctx, isUsersFile, c.place)
}

func (c *committer) place(s *step) error {
	if s.Old == "" {
		return raced(diskfs.RenameNew(c.w.FS, s.staged, s.Path), s.Path)
	}
	if s.change.HoldsUserText {
		// If the user has saved the file since the plan, finding that now spares moving it away and back.
		if _, err := expect(c.w.FS, s.Path, s.Old); err != nil {
			return err
		}
	}
	return replace(c.w.FS, s.staged, s.Path, s.Old)
}

// replace puts the file in slot in the place of name, whose file is then in slot.
// If the system cannot exchange files, it checks the old one and renames over it, which leaves the slot empty.
func replace(fsys afero.Fs, slot, name, old string) error {
	err := diskfs.Exchange(fsys, slot, name)
	if !errors.Is(err, errors.ErrUnsupported) {
		return raced(err, name)
	}
	if _, err := expect(fsys, name, old); err != nil {
		return err
	}
	return fsys.Rename(slot, name)
}

// discard deletes the file that was moved from name to slot, unless it is not the old one that the plan knew.
func discard(fsys afero.Fs, slot, name, old string) error {
	displaced, err := look(fsys, slot)
	if err != nil || displaced.info == nil {
		return err
	}
	if displaced.sum != old {
		return &changedError{name}
	}
	return fsys.Remove(slot)
}

// raced explains a move that failed because a file has appeared at name, or has gone from there.
func raced(err error, name string) error {
	if errors.Is(err, fs.ErrExist) || paths.Missing(err) {
		return &changedError{name}
	}
	return err
}
