package apply

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/digest"
	"github.com/kit/kit/core/parallel"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/tree"
	"github.com/kit/kit/core/workspace"
)

// commit journals what is there now, writes all new content under temporary
// names, and only then renames. Removing the journal is the point of no return.
func commit(ctx context.Context, w *workspace.Workspace, t *Transaction, outcome *Outcome) error {
	for name, want := range t.Premises {
		if _, err := expect(w.FS, name, want); err != nil {
			return err
		}
	}
	j, err := newJournal(w.FS, t)
	if err != nil {
		return err
	}
	j.Home = w.Home()
	c := committer{w, j, outcome}
	for _, phase := range []func(context.Context) error{c.writeJournal, c.stage, c.keepBackups, c.swap} {
		if err == nil {
			err = phase(ctx)
		}
	}
	if err == nil {
		err = w.FS.Remove(w.Path(workspace.LocalDir, journalFile))
	}
	if err == nil {
		return nil
	}
	if _, undone := recoverJournal(w); undone != nil {
		return diag.Errorf("%v", err).WithDetail("Undoing the change failed too: %v", undone).
			WithFix("Once that is mended, the next kit command that writes will finish undoing it.")
	}
	return err
}

type committer struct {
	w       *workspace.Workspace
	j       *journal
	outcome *Outcome
}

// found is a file as it is now. Info is nil if there is none.
type found struct {
	info fs.FileInfo
	data []byte
	sum  string
}

func look(fsys afero.Fs, name string) (found, error) {
	info, err := paths.Lstat(fsys, name)
	if err != nil || info == nil {
		return found{}, err
	}
	if !info.Mode().IsRegular() {
		return found{info: info, sum: "not a file"}, nil
	}
	data, err := tree.ReadFile(fsys, name, info.Size())
	return found{info, data, digest.Of(data)}, err
}

func expect(fsys afero.Fs, name, sum string) (found, error) {
	now, err := look(fsys, name)
	if err == nil && now.sum != sum {
		err = &changedError{name}
	}
	return now, err
}

func (c *committer) stage(ctx context.Context) error {
	for _, level := range c.j.stagedDirs() {
		if err := parallel.Apart(level, func(dir string) error { return c.w.FS.Mkdir(dir, 0o777) }); err != nil {
			return err
		}
	}
	return parallel.Apart(c.j.Steps, func(s *step) error {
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
		return write(c.w.FS, s.staged, data, s.newMode(), s.Old != "", s.change.Users && s.Old != "")
	})
}

func (s *step) newMode() fs.FileMode {
	switch {
	case s.Old == "" && s.change.New.Executable:
		return 0o777
	case s.Old == "":
		return 0o666
	case s.change.Users:
		return s.Mode
	case s.change.New.Executable:
		return s.Mode | s.Mode&0o444>>2
	}
	return s.Mode &^ 0o111
}

// write makes a new file. An exact mode is not subject to the umask.
func write(fsys afero.Fs, name string, data []byte, mode fs.FileMode, exact, flush bool) error {
	file, err := fsys.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && flush {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil && exact {
		err = fsys.Chmod(name, mode)
	}
	return err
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

// saveBackup returns the folder that holds all of a transaction's backups.
func saveBackup(w *workspace.Workspace, j *journal, name string, data []byte, mode fs.FileMode) (string, error) {
	dir := w.Path(workspace.LocalDir, backupsDir, time.Unix(j.Time, 0).UTC().Format("20060102-150405-")+j.Token)
	target := path.Join(dir, name)
	if linked, err := (&paths.Resolver{FS: w.FS, Top: w.Top}).Linked(target); err != nil {
		return "", err
	} else if linked {
		return "", diag.Errorf("the folder for backups lies behind a link").In(w.Show(dir)).WithFix("Remove the link.")
	}
	if err := w.FS.MkdirAll(path.Dir(target), 0o700); err != nil {
		return "", err
	}
	if err := w.FS.Remove(target); err != nil && !paths.Missing(err) {
		return "", err
	}
	return w.Show(dir), write(w.FS, target, data, mode, true, true)
}

// swap removes before it adds, so that a file can take a folder's place and the reverse.
func (c *committer) swap(ctx context.Context) error {
	fsys := c.w.FS
	c.outcome.Staged = time.Now()
	each := func(removals bool, do func(*step) error) error {
		return parallel.Apart(c.j.Steps, func(s *step) error {
			if s.inNewDir || removals != (s.New == "") || ctx.Err() != nil {
				return ctx.Err()
			}
			if _, err := expect(fsys, s.Path, s.Old); err != nil {
				return err
			}
			return do(s)
		})
	}
	if err := each(true, func(s *step) error { return fsys.Remove(s.Path) }); err != nil {
		return err
	}
	for _, dir := range c.j.Pruned {
		if err := removeIfEmpty(fsys, dir.Path); err != nil {
			return err
		}
	}
	for i, dir := range c.j.NewDirs {
		if _, err := expect(fsys, dir, ""); err != nil {
			return err
		}
		if err := fsys.Rename(c.j.temporary(dir, "d", i), dir); err != nil {
			return err
		}
	}
	return each(false, func(s *step) error { return fsys.Rename(s.staged, s.Path) })
}

func removeIfEmpty(fsys afero.Fs, dir string) error {
	info, err := paths.Lstat(fsys, dir)
	if err != nil || info == nil || !info.IsDir() {
		return err
	}
	file, err := fsys.Open(dir)
	if err != nil {
		return err
	}
	names, err := file.Readdirnames(1)
	_ = file.Close()
	if len(names) > 0 || err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return fsys.Remove(dir)
}
