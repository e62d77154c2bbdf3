// Package changeset works out how a working tree differs from a commit, and from its state when a run began.
package changeset

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/core/run/internal/history"
	"github.com/kit/kit/core/run/internal/treehash"
)

// Start has the id of each file that differed from the commit when a run began. That of a deleted file is "".
type Start map[string]string

// File is a path that differs from the commit, or from the start. An id is "" where there is no such file.
type File struct {
	Path string
	// Committed is the id in the commit, AtStart that when the run began, and Now the present one.
	Committed, AtStart, Now string
	// IsAsCommitted means that only the start differs from the commit.
	IsAsCommitted bool
}

// IsOwn reports whether the run has made the file what it is.
func (f File) IsOwn() bool { return !f.IsAsCommitted && f.Now != f.AtStart }

// Old returns the id of the file before the run: the committed one, or else the one at the start.
func (f File) Old() string {
	if f.Committed != "" {
		return f.Committed
	}
	return f.AtStart
}

// Source is where the versions of files come from.
type Source struct {
	history.Repository
	// Commit is the base, or "". A file that is as in the commit Merged, if that is set, counts as unchanged.
	Commit, Merged string
	Start          Start
	// Copies is a folder with the content of some files that git does not have, by their ids. It may be "".
	Copies string
	// Filtered is a file that remembers what git's filters make of some content. It may be "".
	Filtered string
}

// Set is the difference at one moment.
type Set struct {
	Source
	Tree *treehash.Snapshot
	// Files is sorted by path.
	Files []File

	committed []history.Entry
	contents  map[string][]byte
}

// Compare finds the difference.
func (s Source) Compare(tree *treehash.Snapshot) (*Set, error) {
	set := &Set{Source: s, Tree: tree, contents: map[string][]byte{}}
	var err error
	set.committed, err = s.filesOf(s.Commit)
	if err != nil {
		return nil, err
	}
	differing, err := set.differing(set.committed)
	if err != nil {
		return nil, err
	}
	if err := set.dropMerged(differing); err != nil {
		return nil, err
	}
	for name := range s.Start {
		if _, differs := differing[name]; !differs {
			differing[name] = File{Path: name, Committed: set.committedID(name), IsAsCommitted: true}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(differing)) {
		f := differing[name]
		atStart, differed := s.Start[name]
		f.AtStart, f.Now = atStart, set.presentID(name)
		if !differed {
			f.AtStart = f.Committed
		}
		// A file that only the start has is gone, and so is not as it was.
		f.IsAsCommitted = f.IsAsCommitted && f.Committed != ""
		set.Files = append(set.Files, f)
	}
	return set, nil
}

// filesOf lists a commit's files with those of its submodules, as far as those are checked out.
func (s Source) filesOf(commit string) ([]history.Entry, error) {
	if commit == "" {
		return nil, nil
	}
	entries, err := s.Files(commit)
	var inner []history.Entry
	for _, entry := range entries {
		if !entry.IsSubmodule {
			continue
		}
		module := Source{Repository: history.Repository{Context: s.Context, Top: filepath.Join(s.Top, entry.Path)}}
		if _, err := os.Lstat(filepath.Join(module.Top, ".git")); err != nil {
			continue
		}
		files, _ := module.filesOf(entry.ID) // Without that commit, all its files count as added.
		for _, f := range files {
			inner = append(inner, history.Entry{Path: entry.Path + "/" + f.Path, ID: f.ID})
		}
	}
	entries = slices.DeleteFunc(entries, func(e history.Entry) bool {
		return e.IsSubmodule || treehash.IsLeftOut(e.Path)
	})
	if inner != nil {
		entries = append(entries, inner...)
		slices.SortFunc(entries, func(a, b history.Entry) int { return strings.Compare(a.Path, b.Path) })
	}
	return entries, err
}

// differing returns the paths at which the tree differs from a commit's files.
func (s *Set) differing(committed []history.Entry) (map[string]File, error) {
	differing := map[string]File{}
	var unsure []*treehash.File
	isDeleted := false
	for now := s.Tree.Files; len(now) > 0 || len(committed) > 0; {
		switch {
		case len(now) == 0 || len(committed) > 0 && committed[0].Path < now[0].Path:
			differing[committed[0].Path] = File{Path: committed[0].Path, Committed: committed[0].ID}
			committed, isDeleted = committed[1:], true
		case len(committed) == 0 || committed[0].Path != now[0].Path:
			differing[now[0].Path] = File{Path: now[0].Path}
			now = now[1:]
		default:
			if now[0].ID != committed[0].ID {
				differing[now[0].Path] = File{Path: now[0].Path, Committed: committed[0].ID}
				unsure = append(unsure, &now[0])
			}
			now, committed = now[1:], committed[1:]
		}
	}
	if isDeleted {
		leftOut := s.LeftOut()
		maps.DeleteFunc(differing, func(name string, _ File) bool { return leftOut[name] && s.Tree.File(name) == nil })
	}
	filtered, err := s.filteredIDs(unsure)
	maps.DeleteFunc(differing, func(name string, f File) bool {
		return f.Committed != "" && f.Committed == filtered[name]
	})
	return differing, err
}

func (s *Set) dropMerged(differing map[string]File) error {
	if s.Merged == "" {
		return nil
	}
	merged, err := s.filesOf(s.Merged)
	if err != nil {
		return err
	}
	fromMerged, err := s.differing(merged)
	maps.DeleteFunc(differing, func(name string, _ File) bool { return fromMerged[name].Path == "" })
	return err
}

func (s *Set) committedID(name string) string {
	at, found := slices.BinarySearchFunc(s.committed, name, func(e history.Entry, name string) int {
		return strings.Compare(e.Path, name)
	})
	if !found {
		return ""
	}
	return s.committed[at].ID
}

func (s *Set) presentID(name string) string {
	if f := s.Tree.File(name); f != nil {
		return f.ID
	}
	return ""
}

// AsStart returns the present difference from the commit, for a run that begins now.
func (s *Set) AsStart() Start {
	start := Start{}
	for _, f := range s.Files {
		start[f.Path] = f.Now
	}
	return start
}

// Encode returns a start as text.
func (s Start) Encode() (text []byte) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		text = append(text, s[name]+" "+strconv.Quote(name)+"\n"...)
	}
	return text
}

// DecodeStart reads what [Start.Encode] has made, and passes over any other line.
func DecodeStart(text []byte) Start {
	start := Start{}
	for line := range strings.Lines(string(text)) {
		id, quoted, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		if name, err := strconv.Unquote(quoted); err == nil && (id == "" || isID(id)) {
			start[name] = id
		}
	}
	return start
}

func isID(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }
