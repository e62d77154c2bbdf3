package changeset

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/run/internal/codetext"
	"github.com/kit/kit/core/run/internal/treehash"
)

// filteredIDs returns, by path, the id that git would give to each of some files. That differs from the id of its
// bytes where git converts line ends, or keeps large files elsewhere.
func (s *Set) filteredIDs(files []*treehash.File) (map[string]string, error) {
	if len(files) == 0 {
		return nil, nil
	}
	stored, _ := os.ReadFile(s.Filtered) // The cache only saves time.
	known, kept, ids := DecodeStart(stored), Start{}, map[string]string{}
	key := func(f *treehash.File) string { return f.ID + f.Path }
	var unknown []string
	for _, f := range files {
		if known[key(f)] == "" && !f.IsLink {
			unknown = append(unknown, f.Path)
		}
	}
	found, err := s.IDsIfAdded(unknown)
	if err != nil {
		return nil, err
	}
	for i, name := range unknown {
		known[key(s.Tree.File(name))] = found[i]
	}
	for _, f := range files {
		ids[f.Path], kept[key(f)] = known[key(f)], known[key(f)]
	}
	if unknown != nil && s.Filtered != "" {
		_ = os.WriteFile(s.Filtered, kept.Encode(), 0o666)
	}
	return ids, nil
}

// Load fetches the content of some versions at once, which is quicker than one by one.
func (s *Set) Load(ids ...string) error {
	var fromGit []string
	for _, id := range ids {
		if _, isKnown := s.contents[id]; isKnown || !isID(id) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(s.Copies, id))
		if err == nil && s.Copies != "" {
			s.contents[id] = content
			continue
		}
		// A version that is nowhere to be had differs from any other in all its lines.
		s.contents[id] = []byte("(an earlier version, " + id + ")")
		fromGit = append(fromGit, id)
	}
	if !s.Tree.InGit {
		return nil
	}
	found, err := s.Contents(fromGit)
	for id, content := range found {
		s.contents[id] = append([]byte{}, content...)
	}
	return err
}

// Content returns a version by its id, or nil for none.
func (s *Set) Content(id string) ([]byte, error) {
	err := s.Load(id)
	return s.contents[id], err
}

// Present returns a file as it is now, or nil if there is none.
func (s *Set) Present(name string) ([]byte, error) {
	const largest = 16 << 20
	f := s.Tree.File(name)
	if f == nil {
		return nil, nil
	}
	info, err := os.Lstat(filepath.Join(s.Top, name))
	if err == nil && (info.Size() > largest || !info.Mode().IsRegular() && !f.IsLink) {
		return []byte(f.ID), nil
	}
	content, err := s.Tree.Read(f)
	if errors.Is(err, fs.ErrPermission) {
		return []byte(f.ID), nil
	}
	return append([]byte{}, content...), err
}

// Find returns the difference at a path, or nil if there is none.
func (s *Set) Find(name string) *File {
	at, found := slices.BinarySearchFunc(s.Files, name, func(f File, name string) int {
		return strings.Compare(f.Path, name)
	})
	if !found {
		return nil
	}
	return &s.Files[at]
}

// IsNewer reports whether a file that is no part of the tree, such as a saved run's, differs from the commit.
func (s *Set) IsNewer(name string) (bool, error) {
	ids, err := s.IDsIfAdded([]string{name})
	return err == nil && ids[0] != s.IDIn(s.Commit, name), err
}

// Before returns any file as it was before the run, or nil.
func (s *Set) Before(name string) ([]byte, error) {
	if f := s.Find(name); f != nil {
		return s.Content(f.Old())
	}
	return s.Present(name)
}

// Keep puts a copy of some files as they are now among the [Source.Copies].
func (s *Set) Keep(names []string) error {
	if err := os.MkdirAll(s.Copies, 0o777); err != nil {
		return err
	}
	for _, name := range names {
		content, err := s.Present(name)
		if content != nil && err == nil {
			err = os.WriteFile(filepath.Join(s.Copies, s.presentID(name)), content, 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Edits returns, by path, a digest of what has changed in each of some files, with its comments and without its layout.
// A file that only a formatter has touched is left out.
func (s *Set) Edits(files []File) (map[string]string, error) {
	var ids []string
	for _, f := range files {
		ids = append(ids, f.Old())
	}
	if err := s.Load(ids...); err != nil {
		return nil, err
	}
	edits := map[string]string{}
	for _, f := range files {
		now, err := s.Present(f.Path)
		if err != nil {
			return nil, err
		}
		old := s.contents[f.Old()]
		edit := codetext.WholeDifference(codetext.Read(f.Path, old), codetext.Read(f.Path, now))
		if edit != "" || (old == nil) != (now == nil) {
			edits[f.Path] = edit + "."
		}
	}
	return edits, nil
}
