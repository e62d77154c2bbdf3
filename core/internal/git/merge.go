package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/internal/conflict"
)

// Merge is the commits of a merge, or of the like: a step of a rebase, a cherry-pick or a revert.
type Merge struct {
	// dir is the folder that paths are relative to.
	dir string
	// base is "" for branches that have no ancestor in common.
	base, ours, theirs string
}

// Versions is one file as the commits of a merge have it. A version is nil where the file does not exist.
type Versions struct{ Base, Ours, Theirs []byte }

// Merging reports whether a merge waits for its commit. It starts no git.
func (r *Repository) Merging() bool {
	return slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG"}, r.has) ||
		r.rebasing()
}

func (r *Repository) has(name string) bool {
	_, err := os.Lstat(filepath.Join(r.GitDir, name))
	return err == nil
}

// rebasing does not trust REBASE_HEAD alone, which can outlast its rebase.
func (r *Repository) rebasing() bool {
	return r.has("REBASE_HEAD") && (r.has("rebase-merge") || r.has("rebase-apply"))
}

// FindMerge returns the merge that gave a file under dir this text, or nil if git knows of none.
// With no file, it returns the merge that waits for its commit.
func (r *Repository) FindMerge(ctx context.Context, dir, file string, text []byte) (*Merge, error) {
	m := &Merge{dir: dir, ours: "HEAD"}
	var label string
	if sides := conflict.Split(text); sides != nil {
		label = sides.Label
	}
	if file != "" {
		head, err := readObjects(ctx, dir, []string{"HEAD:./" + file})
		if err != nil {
			return nil, err
		}
		unchanged := slices.Equal(conflict.Lines(head[0]), conflict.Lines(text))
		isCommitted := conflict.Marked(head[0]) || unchanged && !r.Merging()
		if head[0] != nil && isCommitted {
			return m.fromHistory(ctx, file, label)
		}
	}
	switch {
	case r.has("MERGE_HEAD"):
		return m.ofBranch(ctx, "MERGE_HEAD")
	case r.has("CHERRY_PICK_HEAD"):
		return m.ofChange(ctx, "CHERRY_PICK_HEAD^", "CHERRY_PICK_HEAD")
	case r.has("REVERT_HEAD"):
		return m.ofChange(ctx, "REVERT_HEAD", "REVERT_HEAD^")
	case r.rebasing():
		return m.ofChange(ctx, "REBASE_HEAD^", "REBASE_HEAD")
	case r.has("SQUASH_MSG"):
		// The message lists the squashed commits, the newest first.
		message, err := os.ReadFile(filepath.Join(r.GitDir, "SQUASH_MSG"))
		if err != nil {
			return nil, err
		}
		_, commits, _ := strings.Cut(string(message), "\ncommit ")
		newest, _, _ := strings.Cut(commits, "\n")
		return m.ofBranch(ctx, newest)
	}
	return m.ofLabel(ctx, label)
}

// fromHistory finds a merge that was committed as git left it.
func (m *Merge) fromHistory(ctx context.Context, file, label string) (*Merge, error) {
	line, err := Run(ctx, m.dir, "", "--literal-pathspecs", "rev-list", "-1", "HEAD", "--", file)
	if err != nil {
		return nil, err
	}
	commit := strings.TrimSpace(line)
	parents, err := m.resolve(ctx, commit+"^1", commit+"^2")
	if err != nil || parents[0] == "" {
		return nil, err
	}
	earlier, err := readObjects(ctx, m.dir, []string{commit + "^1:./" + file, commit + "^2:./" + file})
	if err != nil || slices.ContainsFunc(earlier, conflict.Marked) {
		return nil, err // The conflict is older than this commit.
	}
	m.ours = parents[0]
	if parents[1] != "" {
		return m.ofBranch(ctx, parents[1])
	}
	return m.ofLabel(ctx, label)
}

// ofLabel finds their side by what git wrote on a conflict's last marker.
func (m *Merge) ofLabel(ctx context.Context, label string) (*Merge, error) {
	if label == "Stashed changes" {
		return m.ofChange(ctx, "refs/stash^", "refs/stash")
	}
	if reverted, ok := strings.CutPrefix(label, "parent of "); ok {
		commit, _, _ := strings.Cut(reverted, " ")
		return m.ofChange(ctx, commit, commit+"^")
	}
	if commit, _, picked := strings.Cut(label, " ("); picked {
		return m.ofChange(ctx, commit+"^", commit)
	}
	branch, _, _ := strings.Cut(label, ":") // After a rename, a path follows.
	found, err := m.ofBranch(ctx, branch)
	if found != nil && (found.base == found.ours || found.base == found.theirs) {
		return nil, err // The branch has moved since, or there would have been no conflict.
	}
	return found, err
}

// ofChange completes a merge that makes on our side the change from one commit to another.
func (m *Merge) ofChange(ctx context.Context, from, to string) (*Merge, error) {
	commits, err := m.resolve(ctx, from, m.ours, to)
	if err != nil || slices.Contains(commits, "") {
		return nil, err
	}
	m.base, m.ours, m.theirs = commits[0], commits[1], commits[2]
	return m, nil
}

// ofBranch completes a merge of a whole branch.
func (m *Merge) ofBranch(ctx context.Context, branch string) (*Merge, error) {
	commits, err := m.resolve(ctx, m.ours, branch)
	if err != nil || slices.Contains(commits, "") {
		return nil, err
	}
	m.ours, m.theirs = commits[0], commits[1]
	base, err := Run(ctx, m.dir, "", "merge-base", m.ours, m.theirs)
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Status == 1 {
		// A shallow clone may only lack the ancestor.
		shallow, err := Run(ctx, m.dir, "", "rev-parse", "--is-shallow-repository")
		if err != nil || strings.TrimSpace(shallow) == "true" {
			return nil, err
		}
		return m, nil
	}
	if err != nil {
		return nil, err
	}
	m.base = strings.TrimSpace(base)
	return m, nil
}

// resolve returns the id of each commit, or "" where git has none of that name.
func (m *Merge) resolve(ctx context.Context, names ...string) ([]string, error) {
	const suffix = "^{commit}\n"
	out, err := Run(ctx, m.dir, strings.Join(names, suffix)+suffix, "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(names))
	for i := range ids {
		var line string
		line, out, _ = strings.Cut(out, "\n")
		if !strings.Contains(line, " ") { // Otherwise it ends in "missing" or "ambiguous".
			ids[i] = line
		}
	}
	return ids, nil
}

// Changed lists the files that either side added, changed or removed.
func (m *Merge) Changed(ctx context.Context) ([]string, error) {
	if m.base == "" {
		return m.diff(ctx, "diff-tree", "-r", m.ours, m.theirs)
	}
	ours, ourErr := m.diff(ctx, "diff-tree", "-r", m.base, m.ours)
	theirs, theirErr := m.diff(ctx, "diff-tree", "-r", m.base, m.theirs)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(ours, theirs)))), errors.Join(ourErr, theirErr)
}

// Added lists the files that git tracks now, and that our side may not have.
func (m *Merge) Added(ctx context.Context) ([]string, error) {
	return m.diff(ctx, "diff-index", "--cached", "--diff-filter=AU", m.ours)
}

func (m *Merge) diff(ctx context.Context, command string, args ...string) ([]string, error) {
	args = slices.Concat([]string{command, "--name-only", "--no-renames", "--relative", "-z"}, args, []string{"--"})
	out, err := Run(ctx, m.dir, "", args...)
	return records(out), err
}

// Read returns the versions of each path. A folder's version is git's own listing of it.
func (m *Merge) Read(ctx context.Context, paths []string) (map[string]*Versions, error) {
	var names []string
	for _, path := range paths {
		for _, commit := range []string{m.base, m.ours, m.theirs} {
			if commit == "" || strings.ContainsAny(path, "\r\n") {
				names = append(names, "")
			} else {
				names = append(names, commit+":./"+path)
			}
		}
	}
	objects, err := readObjects(ctx, m.dir, names)
	if err != nil {
		return nil, err
	}
	files := make(map[string]*Versions, len(paths))
	for i, path := range paths {
		files[path] = &Versions{Base: objects[3*i], Ours: objects[3*i+1], Theirs: objects[3*i+2]}
	}
	return files, nil
}

// Unmerged returns the versions that the index has of a file with a conflict, or nil if it has none.
func Unmerged(ctx context.Context, dir, file string) (*Versions, error) {
	stages, err := readObjects(ctx, dir, []string{":1:./" + file, ":2:./" + file, ":3:./" + file})
	if err != nil || stages[1] == nil || stages[2] == nil {
		return nil, err
	}
	return &Versions{Base: stages[0], Ours: stages[1], Theirs: stages[2]}, nil
}

// readObjects returns the content of each object, or nil where git has none of that name.
func readObjects(ctx context.Context, dir string, names []string) ([][]byte, error) {
	if len(names) == 0 {
		return nil, nil
	}
	out, err := Run(ctx, dir, strings.Join(names, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	objects := make([][]byte, len(names))
	for i := range objects {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		if size, err := strconv.Atoi(header); err == nil { // Otherwise it ends in "missing".
			objects[i] = []byte(out[:size])
			out = out[size+1:]
		}
	}
	return objects, nil
}
