package ops

import (
	"maps"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// settleMerge corrects the draft's lock and record after a merge. It starts git only if there is a sign of one.
func (d *draft) settleMerge() error {
	merge, err := d.findMerge()
	if err != nil {
		return err
	}
	var changed []string
	if merge != nil {
		if changed, err = merge.Changed(d.ctx); err != nil {
			return err
		}
		if err := d.site.Settle(d.ctx, merge, changed); err != nil {
			return err
		}
		if err := d.settleLock(merge); err != nil {
			return err
		}
	}
	return d.findMixedCopies(merge, changed)
}

// afterMerge reports whether a merge has left something to settle. A merge with a branch
// that deactivated all adapters can leave the other's output, and no other sign.
func (d *draft) afterMerge() bool {
	return d.config != d.stored || d.lock.Conflicted || d.site.Record.Conflicted ||
		len(d.config.Adapters) == 0 && !d.site.Record.Empty()
}

// findMerge returns nil if there is no sign of a merge, or if git does not have its commits.
func (d *draft) findMerge() (*git.Merge, error) {
	w := d.Workspace
	repository := w.Repository()
	if repository == nil || w.Scope != sdk.ScopeProject || repository.Top == w.Abs(w.State) {
		return nil, nil
	}
	var file string
	var text []byte
	var err error
	switch {
	case d.site.Record.Conflicted:
		file = w.Path(workspace.RecordFile)
		text, err = w.ReadState(workspace.RecordFile)
	case d.lock.Conflicted:
		file, text = w.Path(workspace.LockFile), d.lock.Text
	case d.config != d.stored:
		file, text = w.Path(workspace.ConfigFile), d.stored.Text
	default:
		file, text = d.site.MarkedFile()
	}
	if err != nil || file == "" && !repository.Merging() {
		return nil, err
	}
	return repository.FindMerge(d.ctx, w.Top, file, text)
}

// settleLock drops the pins that a branch has moved on from, and adds those that the merge has lost.
func (d *draft) settleLock(merge *git.Merge) error {
	name := d.Workspace.Path(workspace.LockFile)
	files, err := merge.Read(d.ctx, []string{name})
	if err != nil {
		return err
	}
	base := state.PinsIn(files[name].Base)
	for _, pin := range slices.Concat(state.PinsIn(files[name].Ours), state.PinsIn(files[name].Theirs)) {
		if slices.ContainsFunc(d.lock.Kits, pin.SameFiles) {
			continue
		}
		installed, _ := installed.Copy(d.Workspace, pin.ID) // Loading the kit reports a copy that cannot be read.
		if installed == nil {
			continue
		}
		sum, _ := ownFiles(d.site, pin.ID, installed).Sum()
		if sum == pin.Hash && !d.isPinned(pin.ID, sum) || d.lock.Pin(pin.ID) == nil {
			d.lock.Kits, d.lock.Conflicted = append(d.lock.Kits, pin), true
		}
	}
	moved := map[string]bool{}
	for _, pin := range d.lock.Kits {
		moved[pin.ID] = moved[pin.ID] || !slices.ContainsFunc(base, pin.SameFiles)
	}
	d.lock.Kits = slices.DeleteFunc(d.lock.Kits, func(pin state.Pin) bool {
		return moved[pin.ID] && slices.ContainsFunc(base, pin.SameFiles)
	})
	return nil
}

func (d *draft) isPinned(id, hash string) bool {
	return slices.ContainsFunc(d.lock.Kits, func(pin state.Pin) bool { return pin.ID == id && pin.Hash == hash })
}

// findMixedCopies notes each installed copy that a merge has touched, and that is now no branch's.
func (d *draft) findMixedCopies(merge *git.Merge, changed []string) error {
	if merge == nil && !d.lock.Conflicted {
		return nil
	}
	d.mixed = map[string]bool{}
	for _, spec := range d.config.Kits {
		dir := d.Workspace.Path(workspace.KitsDir, spec.ID)
		touched := slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return !paths.Within(name, dir) })
		if spec.Link || merge != nil && len(touched) == 0 {
			continue
		}
		installed, _ := installed.Copy(d.Workspace, spec.ID) // Loading the kit reports a copy that cannot be read.
		if installed == nil {
			continue
		}
		pin, err := pinOf(d.site, d.lock, spec.ID, installed)
		if err != nil {
			return err
		}
		d.mixed[spec.ID] = pin == nil
		if pin == nil && merge != nil {
			edited, err := d.isCopyOfABranch(merge, dir, installed, touched)
			if err != nil {
				return err
			}
			d.mixed[spec.ID] = !edited
		}
	}
	return nil
}

// isCopyOfABranch reports whether one side has committed an installed copy just as it is now.
func (d *draft) isCopyOfABranch(merge *git.Merge, dir string, installed *tree.Tree, touched []string) (bool, error) {
	sums := map[string]string{}
	for _, f := range installed.Files {
		sum, err := f.Sum()
		if err != nil {
			return false, err
		}
		sums[dir+"/"+f.Path] = sum
	}
	files, err := merge.Read(d.ctx, slices.AppendSeq(touched, maps.Keys(sums)))
	ours, theirs := true, true
	for name, versions := range files {
		ours = ours && sumOf(versions.Ours) == sums[name]
		theirs = theirs && sumOf(versions.Theirs) == sums[name]
	}
	return ours || theirs, err
}

// hasMarkers tells a copy that a merge has spoiled where nothing else shows that merge.
func hasMarkers(installed *tree.Tree) bool {
	return slices.ContainsFunc(installed.Files, func(f *tree.File) bool {
		text, _ := f.Read() // It was read for its hash.
		return conflict.Marked(text)
	})
}

func (d *draft) mixedCopy(id string) diag.List {
	w := d.Workspace
	return diag.List{diag.Errorf("after the merge, the installed copy of kit %q is not as either branch locked it", id).
		In(w.Show(w.Path(workspace.KitsDir, id))).
		WithFix("Run `kit install` to restore it after a backup, or `kit update %s` for its newest version.", id)}
}
