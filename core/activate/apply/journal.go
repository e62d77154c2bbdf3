package apply

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// journalFormat 1 had no scratch folders: each temporary file lay beside its target.
const journalFormat = 2

// journal is all that is needed to undo a transaction. On disk it is one line
// of JSON, followed by the old bytes of each step that has any.
type journal struct {
	Format int    `json:"format"`
	Time   int64  `json:"time"`
	Token  string `json:"token"`
	// Home is set in user scope.
	Home workspace.Home `json:"home,omitzero"`
	// NewDirs are the topmost new folders. Each is filled under a temporary name and then renamed.
	NewDirs []string `json:"new_dirs"`
	// Pruned has the deepest folders first.
	Pruned  []prunedDir `json:"pruned"`
	Steps   []*step     `json:"steps"`
	Renames []Rename    `json:"renames,omitempty"`

	// local is the folder for what stays on this machine.
	local string
	// staged holds the temporary path of each new folder, and "" for one that exists.
	staged map[string]string
}

type prunedDir struct {
	Path string      `json:"path"`
	Mode fs.FileMode `json:"mode"`
}

type step struct {
	Path string      `json:"path"`
	Old  string      `json:"old,omitempty"`
	New  string      `json:"new,omitempty"`
	Size int64       `json:"size,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
	// Beside means that the step uses a scratch folder beside its file, and not the one in kit's own folder.
	Beside bool `json:"beside,omitempty"`

	change *Change
	// staged is where the new file waits, and where the old one then lies until it has been checked.
	staged   string
	inNewDir bool
	// moved means that this process has carried the step out.
	moved bool
}

// beside names a slot in the scratch folder next to name. A rename between the two never crosses filesystems.
func (j *journal) beside(name, kind string, index int) string {
	return scratchIn(path.Dir(name), j.Token) + "/" + kind + strconv.Itoa(index)
}

// slot names the place of a step's file while it is out of the workspace.
func (j *journal) slot(index int) string {
	if s := j.Steps[index]; s.Beside {
		return j.beside(s.Path, "f", index)
	}
	return scratchIn(j.local, j.Token) + "/f" + strconv.Itoa(index)
}

// usedScratch lists the scratch folders that the transaction needs.
func (j *journal) usedScratch() []string {
	dirs := map[string]bool{}
	for _, s := range j.Steps {
		if !s.inNewDir {
			dirs[path.Dir(s.staged)] = true
		}
	}
	for _, dir := range j.NewDirs {
		dirs[scratchIn(path.Dir(dir), j.Token)] = true
	}
	return slices.Sorted(maps.Keys(dirs))
}

func newJournal(w *workspace.Workspace, t *Transaction, place scratchPlace) (*journal, error) {
	fsys := w.FS
	j := &journal{
		Format: journalFormat, Time: time.Now().Unix(), Token: newToken(), Renames: t.Renames,
		local: w.Path(workspace.LocalDir), staged: map[string]string{".": ""},
	}
	for _, rename := range t.Renames {
		if err := rename.check(); err != nil {
			return nil, err
		}
	}
	for i := range t.Changes {
		if err := j.addStep(fsys, &t.Changes[i], place); err != nil {
			return nil, err
		}
	}
	for _, dir := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(t.Prune)))) {
		if err := paths.Confined(dir); err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		info, err := paths.Lstat(fsys, dir)
		if err != nil {
			return nil, err
		}
		if _, needed := j.staged[dir]; info != nil && info.IsDir() && !needed {
			j.Pruned = append(j.Pruned, prunedDir{Path: dir, Mode: info.Mode().Perm()})
		}
	}
	return j, nil
}

func (j *journal) addStep(fsys afero.Fs, change *Change, place scratchPlace) error {
	if err := paths.Confined(change.Path); err != nil {
		return fmt.Errorf("%s: %w", change.Path, err)
	}
	// A user's file is made in its own folder, whose group and access rules it inherits.
	// For kit's many files, one scratch folder is quicker.
	beside := place == scratchBesideFiles || change.HoldsUserText
	s := &step{Path: change.Path, Old: change.Old, Beside: beside, change: change}
	j.Steps = append(j.Steps, s)
	s.staged = j.slot(len(j.Steps) - 1)
	if s.Old != "" {
		info, err := paths.Lstat(fsys, s.Path)
		if err != nil {
			return err
		}
		if info == nil {
			return &changedError{s.Path}
		}
		s.Size, s.Mode = info.Size(), info.Mode().Perm()
	}
	if change.New == nil {
		return nil
	}
	dir, err := j.stagedDir(fsys, path.Dir(s.Path))
	if err != nil {
		return err
	}
	s.inNewDir = dir != ""
	if s.inNewDir {
		s.staged = dir + "/" + path.Base(s.Path)
	}
	s.New, err = change.New.Sum()
	return err
}

// stagedDir returns the temporary path of a folder that the transaction makes, or "" if the folder exists.
func (j *journal) stagedDir(fsys afero.Fs, dir string) (string, error) {
	if staged, known := j.staged[dir]; known {
		return staged, nil
	}
	staged, err := j.stagedDir(fsys, path.Dir(dir))
	if err != nil {
		return "", err
	}
	if staged != "" {
		staged += "/" + path.Base(dir)
	} else if info, err := paths.Lstat(fsys, dir); err != nil {
		return "", err
	} else if info == nil || !info.IsDir() {
		staged = j.beside(dir, "d", len(j.NewDirs))
		j.NewDirs = append(j.NewDirs, dir)
	}
	j.staged[dir] = staged
	return staged, nil
}

// stagedDirs returns the folders to make, level by level.
func (j *journal) stagedDirs() (levels [][]string) {
	for _, dir := range j.staged {
		if dir == "" {
			continue
		}
		depth := strings.Count(dir, "/")
		for len(levels) <= depth {
			levels = append(levels, nil)
		}
		levels[depth] = append(levels[depth], dir)
	}
	for _, level := range levels {
		slices.Sort(level)
	}
	return levels
}

// writeJournal puts the journal in place whole, or not at all. It is private, as the old bytes may be.
func (c *committer) writeJournal(ctx context.Context) error {
	name := c.w.Path(workspace.LocalDir, journalFile)
	draft := name + ".new"
	if err := removeIfThere(c.w.FS, draft); err != nil {
		return err
	}
	file, err := c.w.FS.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(c.fillJournal(ctx, file), file.Close()); err != nil {
		_ = c.w.FS.Remove(draft)
		return err
	}
	return c.w.FS.Rename(draft, name)
}

func (c *committer) fillJournal(ctx context.Context, file afero.File) error {
	out := bufio.NewWriterSize(file, 64<<10)
	if err := textcodec.NewJSONEncoder(out).Encode(c.j); err != nil {
		return err
	}
	flush := false
	for _, s := range c.j.Steps {
		if s.Old == "" {
			continue
		}
		old, err := expect(c.w.FS, s.Path, s.Old)
		if err == nil && int64(len(old.data)) != s.Size {
			err = &changedError{s.Path}
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		_, _ = out.Write(old.data) // Flush reports a failure
		flush = flush || s.change.HoldsUserText && s.New == ""
	}
	if err := out.Flush(); err != nil || !flush {
		return err
	}
	return file.Sync()
}
