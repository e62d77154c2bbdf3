package treehash

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/git"
)

// gitFiles lists the paths that git tracks or does not ignore, with those of the repositories inside this one.
func gitFiles(ctx context.Context, dir string) ([]File, error) {
	listing, err := git.Run(ctx, dir, "", "ls-files", "-z", "--stage", "--others", "--exclude-standard", "-t")
	if err != nil {
		return nil, err
	}
	tracked := make([]File, 0, strings.Count(listing, "\x00"))
	var others []File
	for entry := range strings.SplitSeq(listing, "\x00") {
		// An entry is "? PATH", or "H 100644 ID 0<tab>PATH".
		name, isUntracked := strings.CutPrefix(entry, "? ")
		if !isUntracked {
			_, name, _ = strings.Cut(entry, "\t")
		}
		switch {
		case name == "" || IsLeftOut(name):
		case strings.HasSuffix(name, "/") || !isUntracked && strings.HasPrefix(entry[2:], "160000"):
			inner, err := innerFiles(ctx, dir, strings.TrimSuffix(name, "/"))
			if err != nil {
				return nil, err
			}
			others = append(others, inner...)
		case isUntracked:
			others = append(others, File{Path: name})
		// A conflict has an entry for each side.
		case len(tracked) == 0 || tracked[len(tracked)-1].Path != name:
			tracked = append(tracked, File{Path: name, IsTracked: true})
		}
	}
	slices.SortFunc(others, byPath)
	return merge(tracked, others), nil
}

// merge joins two lists that are sorted by path, which takes less time than sorting the whole.
func merge(a, b []File) []File {
	if len(b) == 0 {
		return a
	}
	all := make([]File, 0, len(a)+len(b))
	for _, f := range b {
		at, _ := slices.BinarySearchFunc(a, f, byPath)
		all = append(append(all, a[:at]...), f)
		a = a[at:]
	}
	return append(all, a...)
}

// innerFiles lists a submodule, or another repository inside this one.
func innerFiles(ctx context.Context, top, folder string) (files []File, err error) {
	dir := filepath.Join(top, folder)
	if repository := git.Find(dir, os.Lstat); repository != nil && repository.Top == dir {
		files, err = gitFiles(ctx, dir)
	} else {
		files = walk(dir, ".")
	}
	for i := range files {
		files[i].Path = folder + "/" + files[i].Path
	}
	return files, err
}

// walk lists all but folders at or under base, sorted. What cannot be listed is left out, as git does.
func walk(dir, base string) (files []File) {
	visit := func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.IsDir() && (entry.Name() == ".git" || IsLeftOut(name)):
			return fs.SkipDir
		case !entry.IsDir():
			files = append(files, File{Path: name})
		}
		return nil
	}
	_ = fs.WalkDir(os.DirFS(dir), filepath.ToSlash(filepath.Clean(base)), visit)
	slices.SortFunc(files, byPath)
	return files
}
