package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Snapshot is one look at a workspace: what is stored there, and what kit owns. Every stage reads from it.
type Snapshot struct {
	*workspace.Workspace
	// Stored is the workspace file as it was read. Config is the same, unless a merge conflict in it was settled.
	Stored, Config *state.Config
	Lock           *state.Lock
	// Record has its paths as they are now, and Move says how the home has moved since it was stored.
	Record *record.Record
	Move   workspace.Move

	// Project is set for a personal layer, and Layer says how that stands.
	Project *Snapshot
	Layer   state.Layer

	// personal is the record of a project's personal layer, or nil.
	personal *record.Record
	links    *paths.Resolver
	// roots confines output in user scope, and moved has those that lie outside the home.
	roots, moved []string
	// aside holds the files that count as absent.
	aside map[string]bool
	// settled holds the text to start from for each shared file that was merged anew.
	settled map[string][]byte
	// restored holds the user's version of each whole file that git left in conflict with kit's version.
	restored map[string][]byte
	// mixed holds the kits whose installed copies a merge has spoiled.
	mixed map[string]bool
	// revised holds what the command is about to make of some kits' files.
	revised map[string]*installed.Revision
}

// Read takes a snapshot. It brings what is stored in line with a home that has moved, and with a merge.
func Read(ctx context.Context, w *workspace.Workspace) (*Snapshot, error) {
	w.Machine.GitAnswers.Forget()
	config, configErr := state.ReadConfig(w)
	lock, lockErr := state.ReadLock(w)
	owned, recordErr := readRecord(w)
	if faults := slices.Concat(diag.From(configErr), diag.From(lockErr), diag.From(recordErr)); faults != nil {
		return nil, faults
	}
	s := &Snapshot{
		Workspace: w, Stored: config, Config: config.Settled(), Lock: lock, Record: owned,
		links: &paths.Resolver{FS: w.FS, Top: w.Top},
	}
	if w.Scope == sdk.ScopeUser {
		s.Move = state.MoveSince(w, owned)
		owned.Follow(s.Move)
		// People link their clients' settings to a folder of dotfiles, so all of the home counts.
		s.roots = []string{w.UserHome, w.State}
		for _, root := range owned.Roots {
			s = s.WithRoots([]string{root.Path})
		}
	}
	if err := s.settleMerge(ctx); err != nil {
		return s, err
	}
	return s, s.readOtherLayer(ctx)
}

// WithRoots returns the snapshot with output allowed in more folders, in user scope.
func (s *Snapshot) WithRoots(dirs []string) *Snapshot {
	wider := *s
	for _, dir := range dirs {
		if !wider.inRoots(dir) {
			wider.roots = append(slices.Clip(wider.roots), dir)
			wider.moved = append(slices.Clip(wider.moved), dir)
		}
	}
	return &wider
}

// WithRevisions returns the snapshot with some kits, by their ids, as a command is about to make them.
func (s *Snapshot) WithRevisions(revisions map[string]*installed.Revision) *Snapshot {
	revised := *s
	revised.revised = revisions
	return &revised
}

// WithoutKits returns the snapshot of the same workspace, as if nothing were installed in it.
func (s *Snapshot) WithoutKits() *Snapshot {
	empty := *s
	empty.Stored, empty.Lock = &state.Config{}, &state.Lock{}
	empty.Config = empty.Stored
	return &empty
}

// Conflicted reports whether a merge has left something to settle in the workspace file, the lock or the record.
func (s *Snapshot) Conflicted() bool {
	return s.Config != s.Stored || s.Lock.Conflicted || s.Record.Conflicted
}

// FollowsMerge is [Snapshot.Conflicted] for an activation. A merge with a branch that deactivated
// all adapters can leave the other branch's output, and no other sign.
func (s *Snapshot) FollowsMerge() bool {
	return s.Conflicted() || len(s.Config.Adapters) == 0 && !s.Record.Empty()
}

// LoadInstalled loads a kit as it is installed. One that states no version gets that of its tag.
func (s *Snapshot) LoadInstalled(spec state.Spec) (*installed.Kit, diag.List) {
	if s.mixed[spec.ID] {
		return nil, s.mixedCopy(spec.ID)
	}
	revision := s.revised[spec.ID]
	if spec.InPlace && s.Conflicted() {
		var err error
		revision, err = s.asSettled(revision)
		if err != nil {
			return nil, diag.From(err)
		}
	}
	k, diags := installed.LoadRevised(s.Workspace, s.Lock.Apply(spec), revision)
	if pin := s.Lock.Pin(spec.ID); k != nil && pin != nil {
		k.Version = cmp.Or(k.Version, git.VersionOf(pin.Ref))
	}
	return k, diags
}

// PinOf returns the pin that an installed copy matches, or nil. A lock with merge markers may offer two.
func (s *Snapshot) PinOf(id string, files *tree.Tree) (*state.Pin, error) {
	p, err := installed.Unpatch(s.Workspace, id, files)
	if err != nil || p.IsEdited {
		return nil, err
	}
	return s.pinOfUnpatched(id, p.Unpatched)
}

func (s *Snapshot) pinOfUnpatched(id string, files *tree.Tree) (*state.Pin, error) {
	sum, err := s.WithoutRendered(id, files).Sum()
	if i := slices.IndexFunc(s.Lock.Kits, func(p state.Pin) bool { return p.ID == id && p.Hash == sum }); i >= 0 {
		return &s.Lock.Kits[i], err
	}
	return nil, err
}

// WithoutRendered leaves out of an installed copy what an activation has rendered into it.
func (s *Snapshot) WithoutRendered(id string, files *tree.Tree) *tree.Tree {
	dir := s.Path(workspace.KitsDir, id)
	var rendered []string
	for _, f := range s.Record.Files {
		if paths.Within(f.Path, dir) {
			rendered = append(rendered, f.Path[len(dir)+1:])
		}
	}
	return files.Without(func(f *tree.File) bool { return slices.Contains(rendered, f.Path) })
}
