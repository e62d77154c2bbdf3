package flowrun

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/workspace"
)

// A baseline is a command's results on the tree before the work. It is kept under a key of the two, for any run.

const baselinesDir = "baselines"

func (b *bench) baselineKey(j job, tree string) string {
	options := results.Options(b.workspace.Machine.Getenv)
	return flow.ConcernID(j.String(), j.Results, b.workspace.Top, tree+options)
}

// storedBaseline returns nil if there is none.
func (b *bench) storedBaseline(key string) *results.Results {
	text, err := os.ReadFile(b.local(baselinesDir, filepath.Base(key)))
	if err != nil {
		return nil
	}
	stored, err := results.Decode(text)
	if err != nil {
		return nil
	}
	return stored
}

func (b *bench) storeBaseline(key string, r *results.Results) error {
	if err := os.MkdirAll(b.local(baselinesDir), 0o777); err != nil {
		return err
	}
	b.pruneBaselines()
	return diskfs.Replace(afero.NewOsFs(), b.local(baselinesDir, key), 0o666, func(file afero.File) error {
		_, err := file.Write(r.Encode())
		return err
	})
}

// pruneBaselines keeps the newest. A run that loses its own takes it again from its commit.
func (b *bench) pruneBaselines() {
	const most = 100
	files, _ := afero.ReadDir(afero.NewOsFs(), b.local(baselinesDir)) // What cannot be listed stays.
	slices.SortFunc(files, func(x, y os.FileInfo) int { return y.ModTime().Compare(x.ModTime()) })
	for _, old := range files[min(most, len(files)):] {
		_ = os.Remove(b.local(baselinesDir, old.Name()))
	}
}

// isReusable leaves out a run in which nothing passed. Packages that were not yet installed are the usual cause.
func isReusable(r *results.Results) bool {
	return r != nil && (r.Status == 0 || r.Count(results.Passed) > 0)
}

func (b *bench) baselineJob(j job) job {
	j.name, j.output = "the baseline", b.workspace.Path(workspace.LocalDir, "verify", "baseline.log")
	if b.run != "" {
		j.output = runlog.Dir(b.workspace, b.run, "output", "baseline.log")
	}
	return j
}

// takeBaseline runs a command on the tree as it is, unless that was done before, and returns the key of its results.
// dirtyCommit is the commit, if the tree differs from that.
func (b *bench) takeBaseline(j job, dirtyCommit string) (key string, err error) {
	tree, err := b.Tree(nil)
	if err != nil {
		return "", err
	}
	key = b.baselineKey(j, tree+dirtyCommit)
	if isReusable(b.storedBaseline(key)) {
		return key, nil
	}
	before := b.seen
	j.Program = withoutWatch(j.Program)
	j = b.baselineJob(j)
	t, changed, _, err := b.once(j)
	if err != nil {
		return "", err
	}
	hasFailures := len(t.results.With(results.Failed, results.Broken)) > 0
	if !isReusable(t.results) || !t.OK() && !hasFailures {
		const warning = "The tests fail before any change (status %d). If they should not, mend that and start again."
		b.progress(fmt.Sprintf(warning+" The log: %s", t.Status, b.workspace.Show(j.output)))
	}
	for _, name := range changed {
		b.wrote[name] = b.wrote[name] || before.File(name) == nil
	}
	// Work that was begun before the run must not excuse the tests that it has broken.
	if dirtyCommit != "" && hasFailures {
		committed, err := b.baselineAt(j, dirtyCommit)
		if err != nil {
			return "", err
		}
		t.results.Restore(committed)
	}
	return key, b.storeBaseline(key, t.results)
}

func withoutWatch(p *flow.Program) *flow.Program {
	whole := *p
	whole.Watch = nil
	return &whole
}

// baselineAt returns a command's results in a copy of a commit.
func (b *bench) baselineAt(j job, commit string) (*results.Results, error) {
	key := b.baselineKey(j, commit)
	found := b.storedBaseline(key)
	if !isReusable(found) {
		tree, err := b.look()
		if err != nil {
			return nil, err
		}
		found, err = b.tryInCopy(j, commit, tree)
		if err != nil {
			return nil, err
		}
		if err := b.storeBaseline(key, found); err != nil {
			return nil, err
		}
	}
	found.IsFromCopy = true
	return found, nil
}

// tryInCopy runs a command in a copy of a commit, in which some files are as they are in the tree.
func (b *bench) tryInCopy(j job, commit string, tree *treehash.Snapshot, newer ...string) (*results.Results, error) {
	dir, err := os.MkdirTemp("", "kit-base-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	dir = paths.Real(dir)
	if err := b.repository(tree).Export(commit, dir); err != nil {
		return nil, err
	}
	if err := copyInto(dir, tree, newer); err != nil {
		return nil, err
	}
	inCopy := b.runner
	inCopy.dir = filepath.Join(dir, tree.Prefix)
	j = b.baselineJob(j)
	if newer != nil {
		j.name = "the new tests on the code"
	}
	j.name += " at " + commit[:min(len(commit), 12)]
	t, err := inCopy.execute(b.ctx, j, results.LanguagesOf(tree.Files))
	if err != nil {
		return nil, err
	}
	return t.results, nil
}

// copyInto makes some files of a folder what they are in a tree. It writes through no link that leaves the folder,
// as those to the submodules do.
func copyInto(dir string, tree *treehash.Snapshot, names []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		_ = root.Remove(name) // It may be new.
		f := tree.File(name)
		if f == nil || root.MkdirAll(path.Dir(name), 0o777) != nil {
			continue
		}
		content, err := tree.Read(f)
		if err == nil {
			err = root.WriteFile(name, content, 0o777)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// baseline returns the results that a run holds a command to. It has no tests if there are none to be had.
func (w *world) baseline(j job) (*results.Results, error) {
	if w.Base == nil {
		return &results.Results{}, nil
	}
	key, isTaken := w.Base.Baselines[j.String()]
	if stored := w.storedBaseline(key); isTaken && stored != nil {
		return stored, nil
	}
	changes, err := w.changes()
	if err != nil || !isTaken && !j.isUnforeseen || changes.Commit == "" {
		return &results.Results{}, err
	}
	return w.baselineAt(j, changes.Commit)
}

// standardFor returns what a command's tests are held to at a step.
func (w *world) standardFor(step *flow.Step, j job) (s standard, err error) {
	if j.isUnforeseen {
		s = w.standardForNamed(j)
		if red := w.Reds(step)[j.String()]; red != nil && red.Tests != nil {
			s.mustPass = red.Tests.Red
		}
		return s, nil
	}
	s.base, err = w.baseline(j)
	if err != nil || w.Base == nil {
		return s, err
	}
	s.isWhole, s.failedEarlier, s.earlierRuns = j.runsTests, w.Failed, w.Base.Earlier
	s.editsSince = w.editsSince
	if red := w.Reds(step)[j.String()]; red != nil && red.Tests != nil {
		s.mustPass = red.Tests.Red
	}
	// A flow may check that the suite runs before its first test is written.
	s.mayBeEmpty = len(w.Reds(step)) == 0 && w.hasRedAhead(step)
	if !s.mayBeEmpty {
		s.targets = w.Targets
	}
	s.newerBase = func() (*results.Results, error) {
		changes, err := w.changes()
		if err != nil || changes.Commit == "" || s.isWhole && changes.Commit == w.Base.Commit && changes.Merged == "" {
			return &results.Results{}, err
		}
		return w.baselineAt(j, cmp.Or(changes.Merged, changes.Commit))
	}
	return s, nil
}

func (w *world) hasRedAhead(step *flow.Step) bool {
	return w.RedStep(&w.Flow.Steps[len(w.Flow.Steps)-1]) != w.RedStep(step)
}
