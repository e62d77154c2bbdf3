package paths

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// Names lists a folder's entries, sorted. It is empty if no folder is there.
func (r *Resolver) Names(dir string) ([]string, error) {
	place, err := r.Dir(dir)
	if err != nil || place.Info == nil || !place.Info.IsDir() {
		return nil, err
	}
	folder, err := r.FS.Open(place.Path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(-1)
	slices.Sort(names)
	return names, err
}

// Find lists the paths that fit each segment of a pattern. It opens only the folders on the way.
func (r *Resolver) Find(p Pattern) ([]string, error) {
	found, varies := []string{"."}, false
	for segment := range strings.SplitSeq(string(p), "/") {
		match := Pattern(segment).Matcher()
		var next []string
		for _, dir := range found {
			names, err := r.Names(dir)
			if _, outside := errors.AsType[*LinkError](err); err != nil && (!outside || !varies) {
				return nil, err
			}
			for _, name := range names {
				if _, ok := match(name); ok {
					next = append(next, path.Join(dir, name))
				}
			}
		}
		// A link that leaves the folder is passed over only where a capture came upon it.
		found, varies = next, strings.Contains(segment, "{")
	}
	slices.Sort(found)
	return found, nil
}
