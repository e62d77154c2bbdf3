package source

import (
	"path"
	"path/filepath"

	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/tree"
)

// Browse is [Sources.Open] for looking through a source. It leaves no file out, and reads no kit.
func (s *Sources) Browse(request Request, locked *Origin) (*Opened, error) {
	return s.open(request, locked, nil, asItIs)
}

// Identify returns a text that is the same for each spelling of a typed source, and that holds no credentials.
// A relative folder is taken from dir. Unlike [Sources.Spell], it works while the source cannot be reached.
func (s *Sources) Identify(typed, dir string) (string, error) {
	folder := filepath.FromSlash(typed)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(dir, folder)
	}
	if _, err := s.Workspace.Machine.Lstat(folder); err == nil || IsFolder(filepath.ToSlash(typed)) {
		return filepath.ToSlash(filepath.Clean(folder)), nil
	}
	at, err := s.locate(typed)
	if at.ref != "" {
		return at.String() + "#" + at.ref, err
	}
	return at.String(), err
}

// Newest returns the commit at which a git source would be taken now. It fetches no files.
func (s *Sources) Newest(request Request, ranges ...string) (git.Revision, error) {
	at, err := s.locateAsking(request.Source)
	if err != nil {
		return git.Revision{}, err
	}
	return s.revision(at, request, nil, ranges)
}

// Versions lists the tags that are versions of a git source's kit, the highest first.
func (s *Sources) Versions(request Request) ([]git.Tag, error) {
	at, err := s.locateAsking(request.Source)
	if err != nil {
		return nil, err
	}
	return s.versionsAt(at, request)
}

func (s *Sources) versionsAt(at location, request Request) ([]git.Tag, error) {
	return s.Git.Versions(at.remote, path.Base(at.dir), request.ID, request.Plugin)
}

// Below returns the source that is a folder of another, which is absolute or an address without a ref.
func (s *Sources) Below(source, dir string) string {
	if IsFolder(source) {
		return path.Join(source, dir)
	}
	at, _ := s.locate(source) // It has been spelled before.
	at.dir = path.Join(at.dir, dir)
	return at.String()
}

// Part returns a folder of a source's files, under the name that it has as a source of its own.
func Part(files *tree.Tree, dir string) *tree.Tree {
	part := files.Sub(dir)
	part.Name = nameOf(path.Join(files.Name, dir))
	return part
}
