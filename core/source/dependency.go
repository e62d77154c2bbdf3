package source

import (
	"cmp"
	"path"
	"path/filepath"

	"github.com/kit/kit/core/diag"
)

// Dependency returns the request for a kit that another kit names by id and source, and its origin if that is already
// settled. The naming kit was asked for by parent, came from the origin from, and lies in dir of that source.
func (s *Sources) Dependency(id, source, dir string, parent Request, from Origin) (Request, *Origin, error) {
	request := Request{ID: id}
	parentSource := cmp.Or(from.PluginSource, from.Source)
	var err error
	switch {
	case s.IsBuiltin(source):
		request.Source = source
	case !s.IsGit(parentSource):
		var spelled Spelled
		spelled, err = s.Spell(source, filepath.Join(s.Folders.Locate(s.orTested(parentSource)), dir))
		request.Source, request.Ref = spelled.Source, spelled.Ref
		request.Link = parent.Link && IsFolder(request.Source)
	case IsFolder(source):
		// A neighbour in the same repository comes from the same commit.
		at, _ := s.locate(parentSource, from.Ref)
		at.dir = path.Join(at.dir, dir, source)
		if !filepath.IsLocal(at.dir) || path.IsAbs(source) {
			return request, nil, diag.Errorf("%s is outside the repository", source)
		}
		request.Source = at.String()
		if from.PluginSource != "" {
			request.Ref = from.PluginCommit
			return request, nil, nil
		}
		request.Ref, request.Version = parent.Ref, parent.Version
		return request, &Origin{Ref: from.Ref, Commit: from.Commit}, nil
	default:
		at, err := s.locateAsking(source)
		if err != nil {
			return request, nil, err
		}
		request.Source, request.Ref = at.String(), at.ref
		return request, nil, s.checkReach(from, at)
	}
	return request, nil, err
}

// checkReach refuses a repository on this machine that is named by a kit or a marketplace from a server.
func (s *Sources) checkReach(from Origin, to location) error {
	if to.remote.IsLocal() && !s.isOnThisMachine(from) {
		return diag.Errorf("%s names %s, which is on your machine", cmp.Or(from.PluginSource, from.Source), to).
			WithFix("If you want that, install it yourself.")
	}
	return nil
}

func (s *Sources) isOnThisMachine(origin Origin) bool {
	source := cmp.Or(origin.PluginSource, origin.Source)
	at, err := s.locate(source)
	return !s.IsGit(source) || err == nil && at.remote.IsLocal()
}
