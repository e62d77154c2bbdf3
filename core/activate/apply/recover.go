package apply

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/workspace"
)

// recoverJournal undoes the transaction that an earlier command left unfinished, if there is one.
func recoverJournal(w *workspace.Workspace) (diag.List, error) { return undo(w, nil) }

// undo rolls back the transaction in the journal. It goes by what it finds on disk, so it can itself be interrupted
// and run again. own is that journal if this process wrote it, and so knows which steps were carried out.
func undo(w *workspace.Workspace, own *journal) (diag.List, error) {
	name := w.Path(workspace.LocalDir, journalFile)
	file, err := w.FS.Open(name)
	if paths.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	u := undoer{w: w, j: &journal{local: w.Path(workspace.LocalDir)}, old: bufio.NewReader(file)}
	err = u.readHeader(w.Show(name))
	if own != nil {
		u.j = own
		u.own = true
	}
	if err == nil {
		err = u.rollBack()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return u.warnings, err
	}
	if !u.own {
		u.warnings.Add(diag.Warnf("an earlier kit command was interrupted, and what it left has been undone"))
	}
	return u.warnings, w.FS.Remove(name)
}

type undoer struct {
	w *workspace.Workspace
	j *journal
	// own means that this process began the transaction.
	own      bool
	old      *bufio.Reader
	warnings diag.List
}

func (u *undoer) readHeader(name string) error {
	line, err := u.old.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	err = json.Unmarshal(line, u.j)
	if newer := version.CheckFormat(name, u.j.Format, journalFormat); newer != nil {
		return newer
	}
	if err == nil {
		u.j.followHome(u.w)
		err = u.checkPaths()
		if errors.As(err, new(*fs.PathError)) {
			return err // The disk has failed, and the journal may be sound.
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

// checkPaths refuses a journal with paths outside the workspace, since a cloned repository can bring one along.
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
	for _, rename := range u.j.Renames {
		if err := rename.check(); err != nil {
			return err
		}
	}
	for _, dir := range u.allScratch() {
		names = append(names, path.Join(dir, ignoreFile))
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

// allScratch lists each scratch folder that the transaction, or an attempt to undo it, can have made.
func (u *undoer) allScratch() []string {
	parents := map[string]bool{u.j.local: true}
	for _, s := range u.j.Steps {
		parents[path.Dir(s.Path)] = true
	}
	for _, dir := range u.j.NewDirs {
		parents[path.Dir(dir)] = true
	}
	for _, rename := range u.j.Renames {
		parents[path.Dir(rename.To)] = true
	}
	var dirs []string
	for _, parent := range slices.Sorted(maps.Keys(parents)) {
		dirs = append(dirs, scratchIn(parent, u.j.Token))
	}
	return dirs
}

func (u *undoer) rollBack() error {
	mark := u.w.Path(workspace.LocalDir, stagingFile)
	staging, err := paths.Lstat(u.w.FS, mark)
	if err != nil {
		return err
	}
	phases := []func() error{
		u.returnRenamed, u.removeNew, u.restoreFolders, u.restoreOld, u.undoRenames, u.clearAllScratch,
	}
	switch {
	case u.j.Format == 1:
		phases = slices.Insert(phases, 0, u.removeFormat1Temporaries)
	case staging != nil: // nothing had been moved yet
		phases = []func() error{u.clearAllScratch}
	}
	for _, phase := range phases {
		if err := phase(); err != nil {
			return err
		}
	}
	return removeIfThere(u.w.FS, mark)
}

func (u *undoer) clearAllScratch() error {
	for _, dir := range u.allScratch() {
		if err := clearScratch(u.w.FS, dir); err != nil {
			return err
		}
	}
	return nil
}

func (u *undoer) removeFormat1Temporaries() error {
	var names []string
	for i, dir := range u.j.NewDirs {
		names = append(names, fmt.Sprintf("%s-d%d", scratchIn(path.Dir(dir), u.j.Token), i))
	}
	for i, s := range u.j.Steps {
		names = append(names, fmt.Sprintf("%s-f%d", scratchIn(path.Dir(s.Path), u.j.Token), i))
	}
	for _, name := range names {
		if err := u.w.FS.RemoveAll(name); err != nil && !paths.Missing(err) {
			return err
		}
	}
	return nil
}
