// Package worktree gives a run, or one pass of it, a git worktree and a branch of its own.
// It removes neither while that holds work which has not been merged.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/run/internal/history"
	"github.com/kit/kit/core/workspace"
)

// branchPrefix starts the name of each branch that kit makes.
const branchPrefix = "kit/"

// Tree is one such worktree, which need not exist.
type Tree struct {
	Dir, Branch string
	// from is the workspace that it is made from and merged into, and checkout the top of that one's working tree.
	from     *workspace.Workspace
	checkout string
}

// Named returns the worktree with a name. It lies beside the main checkout, since a test runner or a client would
// take a folder within that for a part of the project.
func Named(ctx context.Context, w *workspace.Workspace, name string) (*Tree, error) {
	if git.Find(w.Top, os.Lstat) == nil {
		return nil, diag.Errorf("a worktree needs a git repository").WithFix("Run `git init`, and commit.")
	}
	checkout, main := git.Checkouts(w.Top)
	parent := main + ".worktrees"
	if chosen, err := git.Run(ctx, main, "", "config", "--path", "kit.worktrees"); err == nil {
		parent = strings.TrimSpace(chosen)
	}
	if !filepath.IsAbs(parent) {
		parent = filepath.Join(main, parent)
	}
	return &Tree{Dir: filepath.Join(parent, name), Branch: branchPrefix + name, from: w, checkout: checkout}, nil
}

// Exists reports whether the worktree is there.
func (t *Tree) Exists() bool {
	own, main := git.Checkouts(paths.Real(t.Dir))
	_, ownMain := git.Checkouts(t.checkout)
	return own == paths.Real(t.Dir) && own != main && main == ownMain
}

func (t *Tree) inCheckout(ctx context.Context, args ...string) (string, error) {
	return git.Run(ctx, t.checkout, "", args...)
}

func (t *Tree) inTree(ctx context.Context, args ...string) (string, error) {
	return git.Run(ctx, t.Dir, "", args...)
}

func (t *Tree) hasBranch(ctx context.Context) bool {
	_, err := t.inCheckout(ctx, "show-ref", "--verify", "--quiet", "refs/heads/"+t.Branch)
	return err == nil
}

// Open returns the workspace in the worktree. It makes whatever is missing, also after an interruption.
func (t *Tree) Open(ctx context.Context) (*workspace.Workspace, error) {
	if !t.Exists() {
		if err := t.add(ctx); err != nil {
			return nil, err
		}
	}
	// Without an index, the first checkout was cut short, and so nobody has worked there.
	if listed, err := t.inTree(ctx, "ls-files"); err == nil && listed == "" {
		if _, err := t.inTree(ctx, "reset", "--hard", "--quiet"); err != nil {
			return nil, err
		}
	}
	// The lock keeps "git worktree remove" from deleting a run, which git ignores. It fails if it is there already.
	_, _ = t.inCheckout(ctx, "worktree", "lock", "--reason", "It holds a run of kit. See kit flow list.", t.Dir)
	there, err := t.Workspace()
	if err != nil {
		return nil, err
	}
	return there, errors.Join(t.Lend(ctx), copyIgnoredKits(t.from, there))
}

// Workspace returns the worktree's own copy of the workspace that it is made from.
func (t *Tree) Workspace() (*workspace.Workspace, error) { return twin(t.from, t.checkout, t.Dir) }

func twin(w *workspace.Workspace, checkout, other string) (*workspace.Workspace, error) {
	return workspace.Find(w.Machine, filepath.Join(other, strings.TrimPrefix(w.Top, checkout)))
}

func (t *Tree) add(ctx context.Context) error {
	if _, err := t.inCheckout(ctx, "rev-parse", "--verify", "--quiet", "HEAD"); err != nil {
		return diag.Errorf("a worktree starts from a commit, and this repository has none").WithFix("Commit first.")
	}
	if err := os.MkdirAll(filepath.Dir(t.Dir), 0o777); err != nil {
		return diag.Errorf("cannot make a folder for worktrees: %v", err).
			WithFix("Name another with `git config kit.worktrees FOLDER`.")
	}
	args := []string{"worktree", "add", "--quiet", "-b", t.Branch, t.Dir}
	if t.hasBranch(ctx) {
		// Its folder was deleted, and git may still have it on record.
		_, _ = t.inCheckout(ctx, "worktree", "unlock", t.Dir)
		args = []string{"worktree", "add", "--quiet", "--force", t.Dir, t.Branch}
	}
	_, err := t.inCheckout(ctx, args...)
	return err
}

// Lend gives the worktree the installed packages and the small ignored files, so that its tests can run.
func (t *Tree) Lend(ctx context.Context) error {
	return history.Repository{Context: ctx, Top: t.checkout}.Lend(t.Dir)
}

// TakeBack removes the links to those packages.
func (t *Tree) TakeBack(ctx context.Context) error {
	return history.Repository{Context: ctx, Top: t.checkout}.TakeBack(t.Dir)
}

// copyIgnoredKits is for a project that keeps some of .kit out of git.
func copyIgnoredKits(from, to *workspace.Workspace) error {
	for _, name := range []string{workspace.ConfigFile, workspace.LockFile, workspace.KitsDir, workspace.PersonalDir} {
		if _, err := to.FS.Stat(to.Path(name)); err == nil {
			continue
		}
		if err := Copy(from, to, from.Path(name)); err != nil {
			return err
		}
	}
	return nil
}

// Commit commits all that has changed in the worktree, if anything has.
func (t *Tree) Commit(ctx context.Context, message string) error {
	changed, err := t.inTree(ctx, "status", "--porcelain", "--untracked-files=normal")
	if err != nil || changed == "" {
		return err
	}
	if _, err := t.inTree(ctx, "add", "--all"); err != nil {
		return err
	}
	_, err = t.inTree(ctx, "commit", "--quiet", "--message", message)
	if err != nil {
		return fmt.Errorf("git has refused to commit it: %s", diag.From(err)[0].Detail)
	}
	return nil
}

// Merge merges the worktree's commits into the checkout that it was made from.
// After a conflict it leaves both as they were, and returns the files.
func (t *Tree) Merge(ctx context.Context) (conflicts []string, err error) {
	head, err := t.inTree(ctx, "rev-parse", "HEAD")
	if err != nil {
		return nil, err
	}
	// A merge that is cut short would leave the user's checkout half changed.
	ctx = context.WithoutCancel(ctx)
	message := "Merge branch '" + t.Branch + "'"
	_, err = t.inCheckout(ctx, "merge", "--quiet", "--ff", "--no-edit", "-m", message, strings.TrimSpace(head))
	if err == nil {
		return nil, nil
	}
	unmerged, _ := t.inCheckout(ctx, "diff", "--name-only", "--diff-filter=U", "-z")
	_, _ = t.inCheckout(ctx, "merge", "--abort") // A merge that did not begin leaves nothing to undo.
	if unmerged == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(unmerged, "\x00"), "\x00"), nil
}

// CheckedOut names the branch of the checkout that the worktree is merged into, or is "" if that is on none.
func (t *Tree) CheckedOut(ctx context.Context) string {
	return history.Repository{Context: ctx, Top: t.checkout}.Branch()
}

// Follows reports whether that checkout has a commit, so that a merge would bring only what came after it.
func (t *Tree) Follows(ctx context.Context, commit string) bool {
	return history.Repository{Context: ctx, Top: t.checkout}.IsAncestor(commit, "HEAD")
}

// IsOfPass reports whether a workspace lies in a worktree that is named after a pass of a run.
func IsOfPass(w *workspace.Workspace, run string) bool {
	top, main := git.Checkouts(w.Top)
	return top != main && strings.HasPrefix(filepath.Base(top), run+"-")
}

// OfPasses returns the worktrees that were made for the passes of a run, and that are still there.
func OfPasses(ctx context.Context, w *workspace.Workspace, run string,
	has func(*workspace.Workspace) bool) (trees []*Tree) {
	for _, other := range Others(ctx, w) {
		top, _ := git.Checkouts(other.Top)
		tree, err := Named(ctx, w, filepath.Base(top))
		if err == nil && IsOfPass(other, run) && paths.Real(tree.Dir) == top && has(other) {
			trees = append(trees, tree)
		}
	}
	return trees
}

// Others returns the same workspace in each other worktree of its repository, whoever has made those.
func Others(ctx context.Context, w *workspace.Workspace) (others []*workspace.Workspace) {
	if git.Find(w.Top, os.Lstat) == nil {
		return nil
	}
	checkout, main := git.Checkouts(w.Top)
	// Most repositories have no other worktree, and then git need not be started.
	if dotGit, err := os.Stat(filepath.Join(main, ".git")); err == nil && dotGit.IsDir() {
		if _, err := os.Stat(filepath.Join(main, ".git", "worktrees")); err != nil {
			return nil
		}
	}
	listed, _ := git.Run(ctx, w.Top, "", "worktree", "list", "--porcelain") // Without git, none are known.
	for line := range strings.Lines(listed) {
		dir, isWorktree := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree ")
		if !isWorktree || paths.Real(dir) == checkout {
			continue
		}
		if other, err := twin(w, checkout, dir); err == nil {
			others = append(others, other)
		}
	}
	return others
}
