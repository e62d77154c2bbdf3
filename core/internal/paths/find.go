package paths

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// names lists the entries of a folder that may fit a segment. It is empty if no folder is there.
func (r *Resolver) names(dir, segment string) ([]string, error) {
	place, err := r.Dir(dir)
	if err != nil || place.Info == nil || !place.Info.IsDir() {
		return nil, err
	}
	if !strings.Contains(segment, "{") { // the file system knows whether case counts
		if info, err := Lstat(r.FS, path.Join(place.Path, segment)); info == nil {
			return nil, err
		}
		return []string{segment}, nil
	}
	folder, err := r.FS.Open(place.Path)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdirnames(-1)
}

// Find lists the paths that fit each segment of a pattern. It opens only the folders on the way.
func (r *Resolver) Find(p Pattern) ([]string, error) {
	found := []string{"."}
	afterCapture := false
	for segment := range strings.SplitSeq(string(p), "/") {
		match := Pattern(segment).Matcher()
		var next []string
		for _, dir := range found {
			names, err := r.names(dir, segment)
			if _, outside := errors.AsType[*LinkError](err); err != nil && (!outside || !afterCapture) {
				return nil, err
			}
			for _, name := range names {
				if _, ok := match(name); ok {
					next = append(next, path.Join(dir, name))
				}
			}
		}
		// A link that leaves the folder is skipped if a capture matched it, and is an error if the pattern names it.
		found = next
		afterCapture = strings.Contains(segment, "{")
	}
	slices.Sort(found)
	return found, nil
}
