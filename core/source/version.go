package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
)

// revision chooses the commit at which a git source is taken.
func (s *Sources) revision(at location, request Request, locked *Origin, ranges []string) (git.Revision, error) {
	if locked != nil && locked.Commit != "" {
		return git.Revision{Ref: locked.Ref, Commit: locked.Commit}, nil
	}
	if request.Version != "" {
		ranges = append(slices.Clone(ranges), request.Version)
	}
	if ref := cmp.Or(request.Ref, at.ref); ref != "" || len(ranges) == 0 {
		return s.Git.Resolve(at.remote, ref)
	}
	tags, err := s.versionsAt(at, request)
	if err != nil {
		return git.Revision{}, err
	}
	// What another kit asks for may also be met by the version that an untagged kit declares.
	if len(tags) == 0 && request.Version == "" {
		return s.Git.Resolve(at.remote, "")
	}
	if i := slices.IndexFunc(tags, func(tag git.Tag) bool { return tag.In(ranges...) }); i >= 0 {
		return tags[i].Revision, nil
	}
	return git.Revision{}, &NoVersionError{source: at.String(), ranges: ranges, tags: tags}
}

// NoVersionError says that no tag of a repository lies in all of some ranges.
type NoVersionError struct {
	source string
	ranges []string
	tags   []git.Tag
}

// Offered returns a sentence that names the newest versions of the repository.
func (e *NoVersionError) Offered() string {
	const shown = 8
	var names []string
	for _, tag := range e.tags[:min(shown, len(e.tags))] {
		names = append(names, tag.Ref)
	}
	if names == nil {
		return e.source + " has no tag that is a version."
	}
	return "The newest tags of " + e.source + " are " + strings.Join(names, ", ") + "."
}

func (e *NoVersionError) Unwrap() error {
	return diag.Errorf("no version is in the range %s", strings.Join(e.ranges, " and ")).WithDetail("%s", e.Offered()).
		WithFix("Change the range, or name a tag, branch or commit with --ref.")
}

func (e *NoVersionError) Error() string { return e.Unwrap().Error() }
