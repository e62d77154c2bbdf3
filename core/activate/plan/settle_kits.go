package plan

import (
	"context"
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

// settleMerge corrects the lock and record after a merge. It starts git only if there is a sign of one.
func (s *Snapshot) settleMerge(ctx context.Context) error {
	merge, err := s.findMerge(ctx)
	if err != nil {
		return err
	}
	var changed []string
	if merge == nil {
		if err := s.releaseOriginalsPutBack(ctx); err != nil {
			return err
		}
	} else {
		changed, err = merge.Changed(ctx)
		if err != nil {
			return err
		}
		if err := s.settleOutput(ctx, merge, changed); err != nil {
			return err
		}
		if err := s.settleLock(ctx, merge); err != nil {
			return err
		}
	}
	return s.findMixedCopies(ctx, merge, changed)
}

// projectRepository returns the repository that holds the clients' files, or nil if there is none.
func (s *Snapshot) projectRepository() *git.Repository {
	repository := s.Repository()
	if repository == nil || s.Scope != sdk.ScopeProject || repository.Top == s.Abs(s.State) {
		return nil
	}
	return repository
}

// findMerge returns nil if there is no sign of a merge, or if git does not have its commits.
func (s *Snapshot) findMerge(ctx context.Context) (*git.Merge, error) {
	w := s.Workspace
	repository := s.projectRepository()
	if repository == nil {
		return nil, nil
	}
	var file string
	var text []byte
	var err error
	switch {
	case s.Record.Conflicted:
		file = w.Path(workspace.RecordFile)
		text, err = w.ReadState(workspace.RecordFile)
	case s.Lock.Conflicted:
		file, text = w.Path(workspace.LockFile), s.Lock.Text
	case s.Config != s.Stored:
		file, text = w.Path(workspace.ConfigFile), s.Stored.Text
	default:
		file, text = s.markedFile()
	}
	if err != nil || file == "" && !repository.Merging() {
		return nil, err
	}
	return repository.FindMerge(ctx, w.Top, file, text)
}

// settleLock drops the pins that a branch has moved on from, and adds those that the merge has lost.
func (s *Snapshot) settleLock(ctx context.Context, merge *git.Merge) error {
	name := s.Path(workspace.LockFile)
	files, err := merge.Read(ctx, []string{name})
	if err != nil {
		return err
	}
	base := state.PinsIn(files[name].Base)
	for _, pin := range slices.Concat(state.PinsIn(files[name].Ours), state.PinsIn(files[name].Theirs)) {
		if slices.ContainsFunc(s.Lock.Kits, pin.SameFiles) {
			continue
		}
		files, _ := installed.ScanCopy(s.Workspace, pin.ID) // Loading the kit reports a copy that cannot be read.
		if files == nil {
			continue
		}
		if p, err := installed.Unpatch(s.Workspace, pin.ID, files); err == nil {
			files = p.Unpatched
		}
		sum, _ := s.WithoutRendered(pin.ID, files).Sum()
		if sum == pin.Hash && !s.isPinned(pin.ID, sum) || s.Lock.Pin(pin.ID) == nil {
			s.Lock.Kits = append(s.Lock.Kits, pin)
			s.Lock.Conflicted = true
		}
	}
	moved := map[string]bool{}
	for _, pin := range s.Lock.Kits {
		moved[pin.ID] = moved[pin.ID] || !slices.ContainsFunc(base, pin.SameFiles)
	}
	s.Lock.Kits = slices.DeleteFunc(s.Lock.Kits, func(pin state.Pin) bool {
		return moved[pin.ID] && slices.ContainsFunc(base, pin.SameFiles)
	})
	return nil
}

func (s *Snapshot) isPinned(id, hash string) bool {
	return slices.ContainsFunc(s.Lock.Kits, func(pin state.Pin) bool { return pin.ID == id && pin.Hash == hash })
}

// findMixedCopies notes each installed copy that a merge has touched, and that is now no branch's.
func (s *Snapshot) findMixedCopies(ctx context.Context, merge *git.Merge, changed []string) error {
	if merge == nil && !s.Lock.Conflicted {
		return nil
	}
	s.mixed = map[string]bool{}
	for _, spec := range s.Config.Kits {
		dir := s.Path(workspace.KitsDir, spec.ID)
		touched := slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return !paths.Within(name, dir) })
		if spec.Link || merge != nil && len(touched) == 0 {
			continue
		}
		files, _ := installed.ScanCopy(s.Workspace, spec.ID) // Loading the kit reports a copy that cannot be read.
		if files == nil {
			continue
		}
		pin, err := s.PinOf(spec.ID, files)
		if err != nil {
			return err
		}
		s.mixed[spec.ID] = pin == nil
		if pin == nil && merge != nil {
			edited, err := isCopyOfABranch(ctx, merge, dir, files, touched)
			if err != nil {
				return err
			}
			s.mixed[spec.ID] = !edited
		}
	}
	return nil
}

// isCopyOfABranch reports whether one side has committed an installed copy just as it is now.
func isCopyOfABranch(
	ctx context.Context, merge *git.Merge, dir string, copied *tree.Tree, touched []string,
) (bool, error) {
	sums := map[string]string{}
	for _, f := range copied.Files {
		sum, err := f.Sum()
		if err != nil {
			return false, err
		}
		sums[dir+"/"+f.Path] = sum
	}
	files, err := merge.Read(ctx, slices.AppendSeq(touched, maps.Keys(sums)))
	ours, theirs := true, true
	for name, versions := range files {
		ours = ours && sumOf(versions.Ours) == sums[name]
		theirs = theirs && sumOf(versions.Theirs) == sums[name]
	}
	return ours || theirs, err
}

// hasMarkers tells a copy that a merge has spoiled where nothing else shows that merge.
func hasMarkers(copied *tree.Tree) bool {
	return slices.ContainsFunc(copied.Files, func(f *tree.File) bool {
		text, _ := f.Read() // It was read for its hash.
		return conflict.Marked(text)
	})
}

func (s *Snapshot) mixedCopy(id string) diag.List {
	w := s.Workspace
	return diag.List{diag.Errorf("after the merge, the installed copy of kit %q is not as either branch locked it", id).
		In(w.Show(w.Path(workspace.KitsDir, id))).
		WithFix("Run `kit install` to restore it after a backup, or `kit update %s` for its newest version.", id)}
}
