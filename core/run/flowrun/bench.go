package flowrun

import (
	"context"
	"slices"
	"strings"

	"github.com/kit/kit/core/run/internal/history"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/wording"
)

// bench is a working tree on which commands are tried, for the time of one verb.
type bench struct {
	runner
	ctx  context.Context
	tree treehash.Tree
	// seen is the last look at the tree, or nil once a command may have changed it.
	seen *treehash.Snapshot
	// wrote has the files that commands are known to write at each run.
	wrote map[string]bool
	// loaded is nil until [bench.allKits] is asked.
	loaded []*installed.Kit
}

func newBench(ctx context.Context, r runner) *bench {
	b := &bench{runner: r, ctx: ctx, wrote: map[string]bool{}}
	b.tree = treehash.Tree{Dir: r.workspace.Top, Cache: b.local("tree-cache")}
	return b
}

// local returns the absolute path of something in .kit/local.
func (b *bench) local(elements ...string) string {
	return b.workspace.Abs(b.workspace.Path(append([]string{workspace.LocalDir}, elements...)...))
}

func (b *bench) look() (_ *treehash.Snapshot, err error) {
	if b.seen == nil {
		b.seen, err = b.tree.Scan(b.ctx)
	}
	return b.seen, err
}

func (b *bench) repository(tree *treehash.Snapshot) history.Repository {
	return history.Repository{Context: b.ctx, Top: tree.Top, Cache: b.local("commit-cache")}
}

// Tree hashes the working tree, or the part of it that the globs match.
func (b *bench) Tree(watch []string) (string, error) {
	tree, err := b.look()
	if err != nil {
		return "", err
	}
	return tree.Sum(b.ctx, watch)
}

// once runs a command, and returns the paths that have changed meanwhile. With watch, that may be none though the
// tree is not steady.
func (b *bench) once(j job) (t *trial, changed []string, isSteady bool, err error) {
	sumBefore, err := b.Tree(j.Watch)
	if err != nil {
		return nil, nil, false, err
	}
	before := b.seen
	b.seen = nil
	dropStaleBytecode(before)
	t, err = b.execute(b.ctx, j, results.LanguagesOf(before.Files))
	if err != nil {
		return nil, nil, false, err
	}
	sumAfter, err := b.Tree(j.Watch)
	if err != nil || sumAfter == sumBefore {
		return t, nil, true, err
	}
	return t, before.Differing(b.seen), false, nil
}

// steady runs a command until the tree stays as it is meanwhile, since only then is it known what was tested.
func (b *bench) steady(j job) (*trial, error) {
	const mostRuns = 3
	var earlier []string
	for run := 1; ; run++ {
		t, changed, isSteady, err := b.once(j)
		if err != nil || isSteady {
			return t, err
		}
		for _, name := range changed {
			if b.isOutput(j, name, earlier) {
				t.wrote, b.wrote[name] = append(t.wrote, name), true
			} else {
				t.unsteady = append(t.unsteady, name)
			}
		}
		hasPlainlyFailed := t.TimedOut || !t.OK() && !j.Fails && t.results.Tests == nil
		switch {
		case changed == nil:
			t.unsteady = j.Watch
		case t.unsteady == nil || hasPlainlyFailed:
			t.unsteady = nil
			return t, nil
		}
		if run == mostRuns {
			return t, nil
		}
		b.progress("Files changed while it ran: " + wording.Some(t.unsteady, 3))
		earlier = changed
	}
}

// isOutput reports whether a file that has changed is the command's own, such as a report of coverage.
// earlier has those that changed when it ran before.
func (b *bench) isOutput(j job, name string, earlier []string) bool {
	if f := b.seen.File(name); f != nil && f.IsTracked {
		return false
	}
	_, changedBefore := slices.BinarySearch(earlier, name)
	isResults := j.Results != "" && treehash.Matches(j.Results, strings.TrimPrefix(name, b.seen.Prefix))
	return b.wrote[name] || changedBefore || isResults
}
