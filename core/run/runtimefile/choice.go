package runtimefile

import (
	"path"
	"path/filepath"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/core/workspace"
)

// choice is the files and folders that a user named, by their places in the workspace. None means all.
type choice struct {
	folder *paths.Resolver
	named  map[string]*named
}

type named struct {
	typed          string
	isDir, matched bool
}

func choose(w *workspace.Workspace, typed []string) (*choice, error) {
	c := &choice{folder: folderOf(w), named: map[string]*named{}}
	for _, name := range typed {
		resolved, err := filepath.EvalSymlinks(w.Machine.Abs(name))
		if err != nil { // with --dest, a path may be meant from there
			resolved, err = filepath.EvalSymlinks(w.Folder(name))
		}
		if err != nil {
			return nil, diag.Errorf("%s does not exist", name).
				WithFix("Name a runtime file, or make one with `kit runtime new`.")
		}
		rel, err := filepath.Rel(w.Top, resolved)
		rel = filepath.ToSlash(rel)
		if err != nil || rel != "." && paths.Confined(rel) != nil {
			return nil, diag.Errorf("%s is not among the files of the workspace %s", name, w.Top).
				WithFix("Name its workspace with --dest.")
		}
		place, err := c.folder.Resolve(rel)
		if err != nil {
			return nil, err
		}
		c.named[rel] = &named{typed: name, isDir: place.Info != nil && place.Info.IsDir()}
	}
	return c, nil
}

func (c *choice) takes(name string) (taken bool) {
	if len(c.named) == 0 {
		return true
	}
	place, _ := c.folder.Resolve(name) // a link that leads nowhere counts by its own path
	for _, at := range []string{name, place.Path} {
		for ; at != "" && at != "."; at = path.Dir(at) {
			if n := c.named[at]; n != nil {
				n.matched = true
				taken = true
			}
		}
	}
	return taken || c.named["."] != nil
}

// unmatched refuses a file that no schema describes, since silence would read as a pass.
func (c *choice) unmatched(sets []*schema.Set) error {
	var patterns []string
	for _, set := range sets {
		for _, declared := range set.Schemas {
			patterns = append(patterns, string(declared.Path))
		}
	}
	var faults diag.List
	for place, n := range c.named {
		if !n.matched && !n.isDir {
			faults.Add(diag.Errorf("no schema of an installed kit describes this file").In(n.typed).
				WithFix("Move it to a schema's path; `kit runtime new` puts a file in its place.").
				Suggest(place, patterns))
		}
	}
	return faults.Err()
}
