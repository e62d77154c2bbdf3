package plan

import (
	"errors"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/workspace"
)

// InFormerHome reports whether a path lies in the home that this one was moved or copied from.
func (s *Snapshot) InFormerHome(name string) bool {
	holds := func(former workspace.Home) bool { return paths.Within(name, former.Path) }
	return !s.inRoots(name) && slices.ContainsFunc(s.Move.From, holds)
}

func (s *Snapshot) inRoots(name string) bool {
	return s.roots == nil || slices.ContainsFunc(s.roots, func(root string) bool { return paths.Within(name, root) })
}

// Resolve follows the links in a path, which must stay in the workspace.
func (s *Snapshot) Resolve(name string) (paths.Place, error) {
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
func (s *Snapshot) Linked(name string) (bool, error) { return s.links.Linked(name) }

// notAllowed can only mean the record, since adapters' paths are checked as they arrive.
func notAllowed(name string) error {
	return diag.Errorf("the path %q is not allowed: %v", name, paths.Confined(name)).
		WithFix("Restore %s from version control.", workspace.RecordFile)
}

// output is Resolve for a place of output, which kit's own state is not.
func (s *Snapshot) output(name string) (paths.Place, error) {
	place, err := s.Resolve(name)
	if err == nil && paths.Within(place.Path, s.State) && !paths.Within(place.Path, s.Path("projections")) &&
		(place.Path != name || !paths.Within(name, s.Path(workspace.KitsDir))) {
		err = diag.Errorf("this leads into kit's own folder").In(s.Show(name)).WithFix("Remove the link.")
	}
	return place, err
}

// fromFile returns what get makes of the file at a place, or nothing if no file is there.
func fromFile[T any](s *Snapshot, place paths.Place, get func(*tree.File) (T, error)) (result T, err error) {
	if place.Info == nil || !place.Info.Mode().IsRegular() {
		return result, nil
	}
	if err := limit.File.Check(s.Show(place.Path), place.Info.Size()); err != nil {
		return result, err
	}
	result, err = get(tree.OnDisk(s.FS, place.Path, place.Info))
	if err != nil {
		err = diag.Errorf("cannot read this file: %v", err).In(s.Show(place.Path))
	}
	return result, err
}

func (s *Snapshot) read(place paths.Place) ([]byte, error) {
	return fromFile(s, place, (*tree.File).Read)
}

func (s *Snapshot) sum(place paths.Place) (string, error) {
	return fromFile(s, place, (*tree.File).Sum)
}

// Sum returns the digest of the file that a path leads to, which is "" if there is none.
func (s *Snapshot) Sum(name string) (string, paths.Place, error) {
	place, err := s.Resolve(name)
	if err != nil {
		return "", place, err
	}
	sum, err := s.sum(place)
	return sum, place, err
}

// Read returns the file that a path leads to, which is nil if there is none.
func (s *Snapshot) Read(name string) ([]byte, paths.Place, error) {
	place, err := s.Resolve(name)
	if err != nil {
		return nil, place, err
	}
	data, err := s.read(place)
	return data, place, err
}
