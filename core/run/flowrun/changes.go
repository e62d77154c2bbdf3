package flowrun

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/changeset"
	"github.com/kit/kit/core/run/internal/history"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/core/run/internal/treehash"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/run/runtimefile"
	"github.com/kit/kit/core/state/installed"
)

// What a run keeps of its tree, in its folder: the files that differed from the commit at the start, and copies.
const (
	startFile = "start"
	filesDir  = "files"
)

// sourceAt compares with a commit alone.
func (b *bench) sourceAt(tree *treehash.Snapshot, commit string) *changeset.Source {
	return &changeset.Source{Repository: b.repository(tree), Commit: commit, Filtered: b.local("filter-cache")}
}

// changes returns how the tree differs from the run's base.
func (w *world) changes() (*changeset.Set, error) {
	tree, err := w.look()
	if err != nil || w.compared != nil && w.compared.Tree == tree {
		return w.compared, err
	}
	if w.source == nil {
		w.source, err = w.findBase(tree)
	}
	if err != nil {
		return nil, err
	}
	w.compared, err = w.source.Compare(tree)
	return w.compared, err
}

func (w *world) findBase(tree *treehash.Snapshot) (*changeset.Source, error) {
	source := w.sourceAt(tree, w.Base.Commit)
	source.Copies = w.workspace.Abs(runlog.Dir(w.workspace, w.id, filesDir))
	start, err := os.ReadFile(w.workspace.Abs(runlog.Dir(w.workspace, w.id, startFile)))
	if err != nil {
		return nil, diag.Errorf("run %s has lost its list of the files at its start: %v", w.id, err).
			WithFix("Run `kit flow cancel --run %s`, and start again.", w.id)
	}
	source.Start = changeset.DecodeStart(start)
	if source.Commit == "" || source.Repository.Commit("HEAD") == source.Commit {
		return source, nil
	}
	if source.Repository.Commit(source.Commit) == "" {
		source.Commit = source.Find(w.Base.Stamp, "HEAD", "")
	}
	if source.Commit == "" {
		return nil, diag.Errorf("this repository lacks the commit %.12s, at which run %s began", w.Base.Commit, w.id).
			WithFix("Fetch it, as with `git fetch --unshallow`.")
	}
	run := history.Run{Stamp: w.Base.Stamp, Started: w.Started, Own: w.Base.Own}
	source.Commit, source.Merged = source.Follow(source.Commit, run)
	return source, nil
}

// Changes lists the changed files.
func (w *world) Changes() (*flow.Changes, error) {
	if w.Base == nil {
		return nil, nil
	}
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	list := w.listOf(changes)
	if newest := cmp.Or(changes.Merged, changes.Commit); newest != w.Base.Commit {
		list.MadeHere = changes.MadeHere(w.Base.Commit, newest, w.Started)
	}
	return list, nil
}

// ChangedIDs implements [flow.World].
func (w *world) ChangedIDs() (map[string]string, error) {
	changes, err := w.changes()
	if err != nil {
		return nil, err
	}
	ids := map[string]string{}
	for _, f := range changes.Files {
		if f.IsOwn() {
			ids[f.Path] = f.Now
		}
	}
	return ids, nil
}

func (b *bench) listOf(changes *changeset.Set) *flow.Changes {
	const mostBefore = 1000
	list, before := &flow.Changes{Base: changes.Commit, Files: []flow.ChangedFile{}}, 0
	for _, f := range changes.Files {
		listed := flow.ChangedFile{Path: f.Path, How: "changed", Before: !f.IsOwn()}
		switch {
		case b.wrote[f.Path] || listed.Before && (changes.Commit == "" || before == mostBefore):
			continue
		case f.IsAsCommitted && (f.AtStart == f.Now || f.Now != f.Committed):
			continue
		case f.IsAsCommitted:
			listed.How = "undone"
		case f.Now == "":
			listed.How = "deleted"
		case f.Old() == "" || listed.Before && f.Committed == "":
			listed.How = "added"
		}
		if listed.Before {
			before++
		}
		list.Files = append(list.Files, listed)
	}
	return list
}

// isWork reports whether a file differs from the base, and is neither kit's nor a command's own.
func (w *world) isWork(f changeset.File) bool {
	isUnchanged := f.IsAsCommitted || f.Committed == "" && !f.IsOwn()
	return !isUnchanged && !safeguard.IsKits(f.Path) && !w.wrote[f.Path]
}

// isCode leaves out the files in which the work is planned and recorded too.
func (w *world) isCode(name string) bool {
	if w.isRuntimeFile == nil {
		w.isRuntimeFile = runtimefile.Matcher(w.allKits())
	}
	inWorkspace, isInside := strings.CutPrefix(name, w.seen.Prefix)
	return !safeguard.IsKits(name) && !w.wrote[name] && (!isInside || !w.isRuntimeFile(inWorkspace))
}

// allKits returns the kits of all scopes. The files of one that does not load count as code.
func (b *bench) allKits() []*installed.Kit {
	if b.loaded == nil {
		b.loaded = []*installed.Kit{}
		for scope := range scopes(b.workspace) {
			found, _ := installed.LoadAll(scope)
			b.loaded = append(b.loaded, slices.DeleteFunc(found, func(k *installed.Kit) bool { return k == nil })...)
		}
	}
	return b.loaded
}

// Code returns a digest of what the run has changed in the code.
func (w *world) Code() (string, error) {
	changes, err := w.changes()
	if err != nil {
		return "", err
	}
	files := slices.DeleteFunc(slices.Clone(changes.Files), func(f changeset.File) bool {
		return f.Committed == "" && !f.IsOwn() || !w.isCode(f.Path)
	})
	edits, err := changes.Edits(files)
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		texts = append(texts, name, edits[name])
	}
	return flow.ConcernID(texts...), err
}
