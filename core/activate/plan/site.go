package plan

import (
	"errors"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Site is one look at a workspace, together with what kit owns there.
type Site struct {
	*workspace.Workspace
	// Record has its paths as they are now, and Move says how they came to that.
	Record *record.Record
	Move   workspace.Move

	links paths.Resolver
	// roots confines output in user scope, and moved has those that lie outside the home.
	roots, moved []string
	// aside holds the files that count as absent.
	aside map[string]bool
	// settled holds the text to start from for each shared file that [Site.Settle] has merged anew.
	settled map[string][]byte
}

// NewSite starts a look at a workspace. It brings the record's paths in line with where the home is now.
func NewSite(w *workspace.Workspace, owned *record.Record) (*Site, error) {
	s := &Site{Workspace: w, Record: owned, links: paths.Resolver{FS: w.FS, Top: w.Top}}
	if w.Scope == sdk.ScopeProject {
		return s, nil
	}
	s.Move = state.MoveSince(w, owned)
	owned.Follow(s.Move)
	// People link their clients' settings to a folder of dotfiles, so all of the home counts.
	s.roots = []string{w.UserHome, w.State}
	for _, root := range owned.Roots {
		s.AddRoot(root.Path)
	}
	return s, nil
}

// Copy returns a site whose roots can grow without changing those of s.
func (s *Site) Copy() *Site {
	return &Site{
		Workspace: s.Workspace, Record: s.Record, Move: s.Move,
		links: paths.Resolver{FS: s.FS, Top: s.Top}, roots: slices.Clone(s.roots),
	}
}

// AddRoot allows output in a folder, in user scope.
func (s *Site) AddRoot(dir string) {
	if !s.inRoots(dir) {
		s.roots, s.moved = append(s.roots, dir), append(s.moved, dir)
	}
}

// InFormerHome reports whether a path lies in the home that this one was moved or copied from.
func (s *Site) InFormerHome(name string) bool {
	holds := func(former workspace.Home) bool { return paths.Within(name, former.Path) }
	return !s.inRoots(name) && slices.ContainsFunc(s.Move.From, holds)
}

func (s *Site) inRoots(name string) bool {
	return s.roots == nil || slices.ContainsFunc(s.roots, func(root string) bool { return paths.Within(name, root) })
}

// Resolve follows the links in a path, which must stay in the workspace.
func (s *Site) Resolve(name string) (paths.Place, error) {
	if paths.Confined(name) != nil {
		return paths.Place{}, notAllowed(name)
	}
	place, err := s.links.Resolve(name)
	if err == nil && !s.inRoots(place.Path) {
		err = &paths.LinkError{Link: name, Target: s.Show(place.Path)}
	}
	if link, ok := errors.AsType[*paths.LinkError](err); ok {
		return place, diag.Errorf("this link leads to %s, where kit does not write", link.Target).In(s.Show(link.Link)).
			WithFix("Put a real file or folder in its place, or link to one inside the workspace.")
	}
	if err != nil {
		return place, diag.Errorf("cannot look at this: %v", err).In(s.Show(name))
	}
	if s.aside[place.Path] {
		place.Info = nil
	}
	return place, nil
}

// Linked reports whether a path is a link, or lies behind one.
func (s *Site) Linked(name string) (bool, error) { return s.links.Linked(name) }

// notAllowed can only mean the record, since adapters' paths are checked as they arrive.
func notAllowed(name string) error {
	return diag.Errorf("the path %q is not allowed: %v", name, paths.Confined(name)).WithFix("Restore %s from version control.", workspace.RecordFile)
}

// SetAside makes a file count as absent, for a caller who moves it away in the same transaction.
func (s *Site) SetAside(name string) {
	if s.aside == nil {
		s.aside = map[string]bool{}
	}
	s.aside[name] = true
}

// output is Resolve for a place of output, which kit's own state is not.
func (s *Site) output(name string) (paths.Place, error) {
	place, err := s.Resolve(name)
	if err == nil && paths.Within(place.Path, s.State) && !paths.Within(place.Path, s.Path("projections")) &&
		(place.Path != name || !paths.Within(name, s.Path(workspace.KitsDir))) {
		err = diag.Errorf("this leads into kit's own folder").In(s.Show(name)).WithFix("Remove the link.")
	}
	return place, err
}

// fromFile returns what get makes of the file at a place, or nothing if no file is there.
func fromFile[T any](s *Site, place paths.Place, get func(*tree.File) (T, error)) (result T, err error) {
	if place.Info == nil || !place.Info.Mode().IsRegular() {
		return result, nil
	}
	if err := limit.File.Check(s.Show(place.Path), place.Info.Size()); err != nil {
		return result, err
	}
	if result, err = get(tree.OnDisk(s.FS, place.Path, place.Info)); err != nil {
		err = diag.Errorf("cannot read this file: %v", err).In(s.Show(place.Path))
	}
	return result, err
}

func (s *Site) read(place paths.Place) ([]byte, error) { return fromFile(s, place, (*tree.File).Read) }

func (s *Site) sum(place paths.Place) (string, error) { return fromFile(s, place, (*tree.File).Sum) }

// Sum returns the digest of the file that a path leads to, which is "" if there is none.
func (s *Site) Sum(name string) (string, paths.Place, error) {
	place, err := s.Resolve(name)
	if err != nil {
		return "", place, err
	}
	sum, err := s.sum(place)
	return sum, place, err
}

// Lighten swaps wanted content for the file at its path, where that is the same,
// so that unchanged output need not stay in memory. It does so only if that costs no second reading.
func (s *Site) Lighten(f *tree.File) *tree.File {
	if _, remembers := s.FS.(tree.SumCache); !remembers || f.Executable {
		return f
	}
	place, _ := s.Resolve(f.Path) // planning meets any fault again
	if place.Info == nil || !place.Info.Mode().IsRegular() || place.Info.Size() != f.Size {
		return f
	}
	there := tree.OnDisk(s.FS, place.Path, place.Info)
	found, _ := there.Sum()
	if wanted, _ := f.Sum(); found != wanted || there.Executable {
		return f
	}
	return there
}

// Read returns the file that a path leads to, which is nil if there is none.
func (s *Site) Read(name string) ([]byte, paths.Place, error) {
	place, err := s.Resolve(name)
	if err != nil {
		return nil, place, err
	}
	data, err := s.read(place)
	return data, place, err
}
