// Package treehash hashes the content of a working tree: the tracked and unignored files of the whole repository, or
// all files of a folder where git does not apply. It goes by the bytes on the disk, so staging or committing leaves
// the hash as it is, and hashing changes nothing in the repository.
package treehash

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/workspace"
)

// Tree is the working tree around a workspace.
type Tree struct {
	// Dir is the workspace's root.
	Dir string
	// Cache is a file that spares reading unchanged files. It may be "".
	Cache string

	known *cache
}

// Snapshot is a tree at one moment.
type Snapshot struct {
	// Top is the folder in which the paths start.
	// Prefix leads from there to the workspace, and is "" or ends in a slash.
	Top, Prefix string
	InGit       bool
	// Files is sorted by path.
	Files []File

	sum string
}

// File is one file of a tree.
type File struct {
	Path string
	// ID is the name that git would give to these very bytes. For a link, it stands for the target's path.
	ID                   string
	IsExecutable, IsLink bool
	IsTracked            bool
	// Modified is in nanoseconds.
	Modified int64
}

// Scan looks at all files.
func (t *Tree) Scan(ctx context.Context) (*Snapshot, error) {
	if t.known == nil {
		t.known = readCache(t.Cache)
	}
	s := &Snapshot{Top: t.Dir}
	if repository := git.Find(t.Dir, os.Lstat); repository != nil {
		s.Top, s.InGit = repository.Top, true
		if folder := paths.Inside(t.Dir, s.Top); folder != "" && folder != "." {
			s.Prefix = folder + "/"
		}
	}
	// The files that were there last time are looked at while git lists those that are there now.
	looked := t.known.lookAhead(s.Top)
	listed, err := s.list(ctx)
	ahead := looked()
	if err != nil {
		return nil, err
	}
	if s.Top != t.known.top {
		ahead = nil
	}
	s.Files, err = t.known.describe(ctx, s.Top, listed, ahead)
	return s, err
}

func (s *Snapshot) list(ctx context.Context) ([]File, error) {
	if s.InGit {
		listed, err := gitFiles(ctx, s.Top)
		isInWorkspace := func(f File) bool { return strings.HasPrefix(f.Path, s.Prefix) }
		if err != nil || s.Prefix == "" || slices.ContainsFunc(listed, isInWorkspace) {
			return listed, err
		}
	}
	// Git lists nothing in a folder that it ignores as a whole.
	s.Top, s.Prefix, s.InGit = filepath.Join(s.Top, s.Prefix), "", false
	return walk(s.Top, "."), nil
}

// File returns the file at a path, or nil.
func (s *Snapshot) File(name string) *File {
	at, found := slices.BinarySearchFunc(s.Files, name, func(f File, name string) int {
		return strings.Compare(f.Path, name)
	})
	if !found {
		return nil
	}
	return &s.Files[at]
}

// Read returns a file's content, which for a link is its target's path.
func (s *Snapshot) Read(f *File) ([]byte, error) {
	if f.IsLink {
		target, err := os.Readlink(filepath.Join(s.Top, f.Path))
		return []byte(target), err
	}
	return os.ReadFile(filepath.Join(s.Top, f.Path))
}

// Differing lists the paths at which two snapshots differ.
func (s *Snapshot) Differing(other *Snapshot) (names []string) {
	a, b := s.Files, other.Files
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Path < b[0].Path:
			names, a = append(names, a[0].Path), a[1:]
		case len(a) == 0 || a[0].Path != b[0].Path:
			names, b = append(names, b[0].Path), b[1:]
		case a[0].ID != b[0].ID || a[0].kind() != b[0].kind():
			names, a, b = append(names, a[0].Path), a[1:], b[1:]
		default:
			a, b = a[1:], b[1:]
		}
	}
	return names
}

// Sum hashes the files that the globs match, or with no globs all. If the globs match
// nothing at all they count as none, so that a slip in one cannot keep a pass fresh for ever.
func (s *Snapshot) Sum(ctx context.Context, watch []string) (string, error) {
	watched, err := s.watched(ctx, watch)
	if len(watched) > 0 || err != nil {
		return sumOf(watched), err
	}
	if s.sum == "" {
		s.sum = sumOf(s.Files)
	}
	return s.sum, nil
}

func sumOf(files []File) string {
	sum := sha256.New()
	out := bufio.NewWriterSize(sum, 32<<10)
	for i := range files {
		for _, piece := range [...]string{files[i].Path, "\x00", files[i].kind(), files[i].ID, "\x00"} {
			_, _ = out.WriteString(piece) // A hash takes all that it is given.
		}
	}
	_ = out.Flush()
	return hex.EncodeToString(sum.Sum(nil))
}

// kind is the file's mode as git spells it.
func (f *File) kind() string {
	switch {
	case f.IsLink:
		return "120000 "
	case f.IsExecutable:
		return "100755 "
	}
	return "100644 "
}

// Files hashes the named files of a folder, whether or not git knows them.
func Files(ctx context.Context, dir string, names []string) (string, error) {
	sum := sha256.New()
	for _, name := range slices.Sorted(slices.Values(names)) {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return "", err
		}
		own := sha256.Sum256(content)
		_, _ = io.WriteString(sum, name+"\x00"+string(own[:]))
	}
	return hex.EncodeToString(sum.Sum(nil)), ctx.Err()
}

// IsLeftOut reports whether a path is no part of any tree: the state of runs, which changes with every verb,
// or a cache that test runners write.
func IsLeftOut(name string) bool {
	if !strings.Contains(name, "cache") && !strings.Contains(name, ".vite") &&
		!strings.Contains(name, workspace.StateDir) {
		return false
	}
	return slices.ContainsFunc([]string{
		workspace.StateDir + "/" + workspace.LocalDir, workspace.StateDir + "/" + workspace.RunsDir,
		"__pycache__", ".pytest_cache", "node_modules/.cache", "node_modules/.vite",
	}, func(folder string) bool { return strings.Contains("/"+name+"/", "/"+folder+"/") })
}

func byPath(a, b File) int { return strings.Compare(a.Path, b.Path) }
