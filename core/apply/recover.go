package apply

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/digest"
	"github.com/kit/kit/core/limit"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/version"
	"github.com/kit/kit/core/workspace"
)

// recoverJournal undoes an unfinished transaction. It goes by what it finds on
// disk, so it can itself be interrupted and run again.
func recoverJournal(w *workspace.Workspace) (diag.List, error) {
	name := w.Path(workspace.LocalDir, journalFile)
	file, err := w.FS.Open(name)
	if paths.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	u := undoer{w: w, old: bufio.NewReader(file)}
	err = u.readHeader(w.Show(name))
	for _, phase := range []func() error{u.removeTemporaries, u.removeNew, u.restoreOld} {
		if err == nil {
			err = phase()
		}
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	u.warnings.Add(diag.Warnf("an earlier kit command was interrupted, and what it left has been undone"))
	return u.warnings, w.FS.Remove(name)
}

type undoer struct {
	w        *workspace.Workspace
	j        journal
	old      *bufio.Reader
	warnings diag.List
}

func (u *undoer) readHeader(name string) error {
	line, err := u.old.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	err = json.Unmarshal(line, &u.j)
	if newer := version.CheckFormat(name, u.j.Format, journalFormat); newer != nil {
		return newer
	}
	if err == nil {
		u.j.followHome(u.w)
		if err = u.checkPaths(); errors.As(err, new(*fs.PathError)) {
			return err // the disk's fault, not the journal's
		}
	}
	if err != nil {
		return u.damaged(err)
	}
	return nil
}

func (u *undoer) damaged(cause error) error {
	return diag.Errorf("this journal is damaged: %v", cause).In(u.w.Show(u.w.Path(workspace.LocalDir, journalFile))).
		WithFix("Move it away, and run `kit activate`.")
}

// checkPaths trusts the journal no more than a record: a repository can bring one.
func (u *undoer) checkPaths() error {
	if strings.Trim(u.j.Token, "0123456789abcdef") != "" {
		return errors.New("its token is not hexadecimal")
	}
	names := slices.Clone(u.j.NewDirs)
	for _, dir := range u.j.Pruned {
		names = append(names, dir.Path)
	}
	for _, s := range u.j.Steps {
		if s == nil || s.Size < 0 || s.Size > limit.File.Bytes {
			return errors.New("a step has no valid size")
		}
		names = append(names, s.Path)
	}
	links := paths.Resolver{FS: u.w.FS, Top: u.w.Top}
	for _, name := range names {
		if err := paths.Confined(name); err != nil {
			return err
		}
		if dir, err := links.Dir(path.Dir(name)); err != nil {
			return err
		} else if dir.Path != path.Dir(name) {
			return errors.New(name + " lies behind a link")
		}
	}
	return nil
}

func (u *undoer) remove(name string) error {
	if err := u.w.FS.RemoveAll(name); !paths.Missing(err) {
		return err
	}
	return nil
}

func (u *undoer) removeTemporaries() error {
	for i, dir := range u.j.NewDirs {
		if err := u.remove(u.j.temporary(dir, "d", i)); err != nil {
			return err
		}
	}
	for i, s := range u.j.Steps {
		if err := u.remove(u.j.temporary(s.Path, "f", i)); err != nil {
			return err
		}
	}
	return nil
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
	for _, s := range u.j.Steps {
		if s.Old != "" {
			continue
		}
		isMade(path.Dir(s.Path))
		now, err := look(u.w.FS, s.Path)
		if err == nil && now.info != nil && now.sum == s.New {
			err = u.w.FS.Remove(s.Path)
		}
		if err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(made))) {
		if made[dir] {
			if err := removeIfEmpty(u.w.FS, dir); err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *undoer) restoreOld() error {
	for _, dir := range slices.Backward(u.j.Pruned) {
		info, err := paths.Lstat(u.w.FS, dir.Path)
		if err == nil && info == nil {
			err = u.w.FS.MkdirAll(dir.Path, dir.Mode)
		}
		if err == nil && (info == nil || info.IsDir() && info.Mode().Perm() != dir.Mode) {
			err = u.w.FS.Chmod(dir.Path, dir.Mode) // the umask has its say in a new folder
		}
		if err != nil {
			return err
		}
	}
	for i, s := range u.j.Steps {
		if s.Old == "" {
			continue
		}
		old := make([]byte, s.Size)
		// After a power cut a journal may end early, or hold zeros.
		if _, err := io.ReadFull(u.old, old); err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		} else if err != nil || digest.Of(old) != s.Old {
			return u.damaged(errors.New("it lacks the earlier text of " + s.Path))
		}
		if err := u.restore(s, old, u.j.temporary(s.Path, "f", i)); err != nil {
			return err
		}
	}
	return nil
}

func (u *undoer) restore(s *step, old []byte, temporary string) error {
	now, err := look(u.w.FS, s.Path)
	switch {
	case err != nil:
		return err
	case now.sum == s.Old && (s.Old != s.New || now.info.Mode().Perm() == s.Mode && slices.Equal(now.data, old)):
		return nil
	case now.info == nil && s.New != "": // someone has deleted it since
		return nil
	case now.info != nil && now.sum != s.New:
		// Someone has saved the file since, and their text wins.
		dir, err := saveBackup(u.w, &u.j, s.Path, old, s.Mode)
		u.warnings.Add(diag.Warnf("kept as you saved it after kit was interrupted").In(u.w.Show(s.Path)).WithDetail("The version from before is under %s.", dir))
		return err
	}
	if err := u.w.FS.MkdirAll(path.Dir(s.Path), 0o777); err != nil {
		return err
	}
	if err := write(u.w.FS, temporary, old, s.Mode, true, false); err != nil {
		return err
	}
	return u.w.FS.Rename(temporary, s.Path)
}
