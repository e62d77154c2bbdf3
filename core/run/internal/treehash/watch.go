package treehash

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Matches takes a glob that names a folder for all in it.
func Matches(glob, name string) bool {
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

// watched returns the files that some globs match, by their paths in the workspace, with all that lies behind a link
// among them. A glob that matches none of git's files is tried on ignored ones.
func (s *Snapshot) watched(ctx context.Context, globs []string) (watched []File, err error) {
	dir := filepath.Join(s.Top, s.Prefix)
	for _, glob := range globs {
		var found, further []File
		for _, f := range s.Files {
			if name, isInside := strings.CutPrefix(f.Path, s.Prefix); isInside && Matches(glob, name) {
				f.Path = name
				found = append(found, f)
			}
		}
		if len(found) == 0 {
			base, _ := doublestar.SplitPattern(glob + "/")
			further = slices.DeleteFunc(walk(dir, base), func(f File) bool { return !Matches(glob, f.Path) })
		}
		for _, f := range found {
			if f.IsLink {
				further = append(further, behindLink(dir, f.Path)...)
			}
		}
		further, err = new(cache).describe(ctx, dir, further, nil)
		if err != nil {
			return nil, err
		}
		watched = slices.Concat(watched, found, further)
	}
	slices.SortStableFunc(watched, byPath)
	return watched, nil
}

// behindLink lists the file that a link leads to, or all files of the folder.
func behindLink(dir, link string) []File {
	target, err := filepath.EvalSymlinks(filepath.Join(dir, link))
	if err != nil {
		return nil
	}
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		return walk(dir, link)
	}
	name, _ := filepath.Rel(dir, target) // Both are absolute.
	return []File{{Path: filepath.ToSlash(name)}}
}
