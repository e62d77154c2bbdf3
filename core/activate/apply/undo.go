package apply

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
)

// returnRenamed brings back a file or folder that is half way through its rename.
func (u *undoer) returnRenamed() error {
	for i, rename := range u.j.Renames {
		slot := u.j.beside(rename.To, "r", i)
		info, err := paths.Lstat(u.w.FS, slot)
		if err == nil && info != nil {
			err = diskfs.RenameNew(u.w.FS, slot, rename.From)
		}
		if errors.Is(err, fs.ErrExist) {
			err = u.rescue(&step{Path: rename.From}, slot)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *undoer) undoRenames() error {
	for i, rename := range slices.Backward(u.j.Renames) {
		if err := respell(u.w.FS, rename.From, u.j.beside(rename.To, "r", i)); err != nil {
			return err
		}
	}
	return nil
}

// untouched reports whether a step is known not to have been carried out. Then the file at its path is not kit's.
func (u *undoer) untouched(s *step) bool { return u.own && !s.moved && !s.inNewDir }

// placed describes what a step has put in its place.
func (u *undoer) placed(s *step, old []byte) (p placed, err error) {
	p = placed{fsys: u.w.FS, name: s.Path, sum: s.New, old: old}
	if u.own && s.change.HoldsUserText && s.change.New != nil {
		p.text, err = s.change.New.Read()
	}
	return p, err
}

// removeNew takes away the files and folders that the transaction added, unless someone has changed them since.
func (u *undoer) removeNew() error {
	made := map[string]bool{}
	for _, dir := range u.j.NewDirs {
		made[dir] = true
	}
	var isMade func(dir string) bool
	isMade = func(dir string) bool {
		if _, known := made[dir]; !known {
			made[dir] = dir != "." && isMade(path.Dir(dir))
		}
		return made[dir]
	}
	for i, s := range u.j.Steps {
		if s.Old != "" || u.untouched(s) {
			continue
		}
		isMade(path.Dir(s.Path)) // This notes the new folders above the file, which are removed below.
		if err := u.withdraw(s, u.j.beside(s.Path, "f", i)); err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(made))) {
		if !made[dir] {
			continue
		}
		if err := clearScratch(u.w.FS, scratchIn(dir, u.j.Token)); err != nil {
			return err
		}
		if err := removeIfEmpty(u.w.FS, dir); err != nil {
			return err
		}
	}
	return nil
}

func (u *undoer) withdraw(s *step, slot string) error {
	if err := u.rescue(s, slot); err != nil {
		return err
	}
	p, err := u.placed(s, nil)
	if err != nil {
		return err
	}
	now, err := look(u.w.FS, s.Path)
	if _, isKits := p.match(now); err != nil || now.info == nil || !isKits {
		return err
	}
	if err := makeScratch(u.w.FS, path.Dir(slot)); err != nil {
		return err
	}
	if err := p.withdraw(slot); err != nil {
		return err
	}
	return u.rescue(s, slot)
}

func (u *undoer) restoreFolders() error {
	for _, dir := range slices.Backward(u.j.Pruned) {
		info, err := paths.Lstat(u.w.FS, dir.Path)
		if err == nil && info == nil {
			err = u.w.FS.MkdirAll(dir.Path, dir.Mode)
		}
		if err == nil && (info == nil || info.IsDir() && info.Mode().Perm() != dir.Mode) {
			err = u.w.FS.Chmod(dir.Path, dir.Mode) // The umask may have narrowed the mode of a new folder.
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *undoer) restoreOld() error {
	for i, s := range u.j.Steps {
		if s.Old == "" {
			continue
		}
		old := make([]byte, s.Size)
		// After a power cut a journal may end early, or hold zeros.
		_, err := io.ReadFull(u.old, old)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		if err != nil || digest.Of(old) != s.Old {
			return u.damaged(errors.New("it lacks the earlier text of " + s.Path))
		}
		if u.untouched(s) {
			continue
		}
		if err := u.restore(i, old); err != nil {
			return err
		}
		for _, slot := range u.slots(i) {
			if err := u.rescue(s, slot); err != nil {
				return err
			}
		}
	}
	return nil
}

// slots lists the places in which the transaction, or an attempt to undo it, can have left a step's file.
func (u *undoer) slots(index int) []string {
	return slices.Compact([]string{u.j.slot(index), u.j.beside(u.j.Steps[index].Path, "f", index)})
}

func (u *undoer) restore(index int, old []byte) error {
	s := u.j.Steps[index]
	p, err := u.placed(s, old)
	if err != nil {
		return err
	}
	now, err := look(u.w.FS, s.Path)
	_, isKits := p.match(now)
	switch {
	case err != nil:
		return err
	case now.sum == s.Old && (s.Old != s.New || now.info.Mode().Perm() == s.Mode && slices.Equal(now.data, old)):
		return nil
	case now.info == nil && s.New != "": // someone has deleted it since
		return nil
	case !isKits:
		return u.keepSave(s, old)
	}
	if err := u.w.FS.MkdirAll(path.Dir(s.Path), 0o777); err != nil {
		return err
	}
	slot, err := u.earlier(index, old)
	if err != nil {
		return err
	}
	if s.New != "" {
		return p.swapBack(slot)
	}
	err = diskfs.RenameNew(u.w.FS, slot, s.Path)
	if errors.Is(err, fs.ErrExist) {
		return u.keepSave(s, old)
	}
	return err
}

// keepSave leaves a file as someone has saved it since kit changed it.
func (u *undoer) keepSave(s *step, old []byte) error {
	dir, err := saveBackup(u.w, u.j, s.Path, old, s.Mode)
	if err != nil {
		return err
	}
	when := "after kit was interrupted"
	if u.own {
		when = "while kit was working"
	}
	u.warnings.Add(diag.Warnf("kept as you saved it %s", when).In(u.w.Show(s.Path)).
		WithDetail("The version from before is under %s.", dir))
	return nil
}

// earlier returns a slot with the version of a file to put back. That is the one that kit displaced if it is still
// there, since it may hold a save that the journal lacks.
func (u *undoer) earlier(index int, old []byte) (string, error) {
	s := u.j.Steps[index]
	for _, slot := range u.slots(index) {
		displaced, err := look(u.w.FS, slot)
		if err != nil || displaced.info != nil && displaced.sum != s.New {
			return slot, err
		}
	}
	// A half-written file in the slot would be taken for a save.
	draft, slot := u.j.beside(s.Path, "w", index), u.j.beside(s.Path, "f", index)
	if err := makeScratch(u.w.FS, path.Dir(slot)); err != nil {
		return "", err
	}
	if err := removeIfThere(u.w.FS, draft); err != nil {
		return "", err
	}
	if err := write(u.w.FS, draft, old, s.Mode, writeOptions{exactMode: true}); err != nil {
		return "", err
	}
	return slot, u.w.FS.Rename(draft, slot)
}

// rescue moves the file in a slot to the backups if someone saved it, which shows
// in its being neither the step's old version nor its new one.
func (u *undoer) rescue(s *step, slot string) error {
	saved, err := look(u.w.FS, slot)
	if err != nil || saved.info == nil || saved.sum == s.Old || saved.sum == s.New {
		return err
	}
	backup, err := moveToBackups(u.w, u.j, s.Path, slot, saved)
	if err != nil {
		return err
	}
	u.warnings.Add(diag.Warnf("a version that you saved while kit was working could not be put back").
		In(u.w.Show(s.Path)).WithFix("Compare the file with that version, which is kept as %s.", u.w.Show(backup)))
	return nil
}
