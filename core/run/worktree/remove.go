package worktree

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/run/internal/history"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/core/workspace"
)

// Unmerged says why the worktree must stay, or returns "" if all its work is in the checkout that it was made from.
func (t *Tree) Unmerged(ctx context.Context) (string, error) {
	changed, err := t.inTree(ctx, "status", "--porcelain", "--untracked-files=normal")
	if err != nil || changed != "" {
		return "it has changes that are not committed", err
	}
	head, err := t.inTree(ctx, "rev-parse", "HEAD")
	if err != nil {
		return "", err
	}
	tips := []string{strings.TrimSpace(head)}
	if t.hasBranch(ctx) {
		tips = append(tips, "refs/heads/"+t.Branch)
	}
	ahead, err := t.inCheckout(ctx, slices.Concat([]string{"rev-list", "-1"}, tips, []string{"--not", "HEAD"})...)
	if err != nil || ahead != "" && !t.isSquashed(ctx) {
		return "it has commits that are not merged", err
	}
	return "", nil
}

// isSquashed reports whether the worktree is on its branch, and a merge of that would change nothing.
// A git before 2.38 cannot tell.
func (t *Tree) isSquashed(ctx context.Context) bool {
	merged, mergeErr := t.inCheckout(ctx, "merge-tree", "--write-tree", "HEAD", "refs/heads/"+t.Branch)
	present, err := t.inCheckout(ctx, "rev-parse", "HEAD^{tree}")
	isOnBranch := history.Repository{Context: ctx, Top: t.Dir}.Branch() == t.Branch
	return isOnBranch && mergeErr == nil && err == nil && merged == present
}

// Removal is what has become of a worktree.
type Removal struct {
	// WhyKept is empty if it is gone. Rescued is then the folder with the files that git ignored there, if it had any.
	WhyKept, Rescued string
	// KeptBranch is set if the branch alone stays, since it was squashed.
	KeptBranch string
}

// Remove removes the worktree and its branch, unless they hold work that is not merged. The files that git ignores
// there, and that are new or changed, first move to a new folder whose path starts with keepIn.
func (t *Tree) Remove(ctx context.Context, keepIn string) (r Removal, err error) {
	r.WhyKept, err = t.Unmerged(ctx)
	if r.WhyKept != "" || err != nil {
		return r, err
	}
	r.Rescued, err = t.rescueIgnored(ctx, keepIn)
	if err != nil {
		r.WhyKept = "the files that git ignores there cannot be moved out: " + err.Error()
		return r, ctx.Err()
	}
	_, _ = t.inCheckout(ctx, "worktree", "unlock", t.Dir) // It may not be locked.
	// Nothing is forced, so git checks once more that no work is lost.
	if _, err := t.inCheckout(ctx, "worktree", "remove", t.Dir); err != nil {
		return r, err
	}
	_ = os.Remove(filepath.Dir(t.Dir)) // It stays while it has other worktrees.
	switch tip, noBranch := t.inCheckout(ctx, "rev-parse", "--verify", "refs/heads/"+t.Branch); {
	case noBranch != nil:
	case t.Follows(ctx, strings.TrimSpace(tip)):
		_, err = t.inCheckout(ctx, "branch", "--quiet", "--delete", t.Branch)
	default:
		r.KeptBranch = t.Branch
	}
	return r, err
}

func (t *Tree) rescueIgnored(ctx context.Context, keepIn string) (dir string, err error) {
	names, err := history.Repository{Context: ctx, Top: t.Dir}.IgnoredButPackages()
	names = slices.DeleteFunc(names, func(name string) bool {
		return treehash.IsLeftOut(name) || slices.Contains(strings.Split(name, "/"), workspace.StateDir)
	})
	names = slices.DeleteFunc(append(names, t.ownFilesInKit()...), t.isSameInCheckout)
	if err != nil || len(names) == 0 {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(keepIn), 0o777); err != nil {
		return "", err
	}
	dir, err = os.MkdirTemp(filepath.Dir(keepIn), filepath.Base(keepIn)+"-")
	for _, name := range names {
		// Git lists a folder and its files, if it ignores each of those.
		if _, gone := os.Lstat(filepath.Join(t.Dir, name)); err == nil && gone == nil {
			target := filepath.Join(dir, name)
			err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o777),
				diskfs.Rename(filepath.Join(t.Dir, name), target))
		}
	}
	return dir, err
}

func (t *Tree) isSameInCheckout(name string) bool {
	own, ownErr := os.ReadFile(filepath.Join(t.Dir, name))
	other, otherErr := os.ReadFile(filepath.Join(t.checkout, name))
	return ownErr == nil && otherErr == nil && bytes.Equal(own, other)
}

// ownFilesInKit lists the files in .kit that kit cannot make again.
func (t *Tree) ownFilesInKit() (names []string) {
	there, err := t.Workspace()
	if err != nil {
		return nil
	}
	for _, dir := range []string{
		there.Path(workspace.PersonalDir), path.Clean(manifest.WorkDir),
		there.Path(workspace.LocalDir, workspace.DataDir), there.Path(workspace.LocalDir, workspace.RescuedDir),
	} {
		_ = afero.Walk(there.FS, dir, func(file string, info fs.FileInfo, _ error) error { // Most are not there.
			if info != nil && !info.IsDir() {
				names = append(names, filepath.Join(strings.TrimPrefix(t.from.Top, t.checkout), file))
			}
			return nil
		})
	}
	return names
}

// String says what the user should know of it, or is "".
func (r Removal) String() string {
	var sentences []string
	if r.WhyKept != "" {
		sentences = append(sentences, "The worktree stays, since "+r.WhyKept+".")
	}
	if r.KeptBranch != "" {
		sentences = append(sentences, "The branch "+r.KeptBranch+" stays, since only its changes were merged, "+
			"and not its commits.")
	}
	if r.Rescued != "" {
		sentences = append(sentences, "The files that git ignored in the worktree are now in "+r.Rescued+".")
	}
	return strings.Join(sentences, " ")
}
