package plan

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/record"
	"github.com/kit/kit/core/workspace"
)

// planFolders records the folders that kit makes, and prunes those that it no longer needs.
func (p *planner) planFolders() error {
	next := p.plan.Record
	removed := map[string]bool{}
	for _, change := range p.plan.Changes {
		removed[change.Path] = change.New == nil
	}
	made := map[string]bool{}
	for _, folder := range p.Record.Folders {
		made[folder.Path] = true
	}
	needed := map[string]bool{".": true}
	need := func(file string) error {
		for dir := path.Dir(file); !needed[dir]; dir = path.Dir(dir) {
			needed[dir] = true
			place, err := p.links.Dir(dir)
			switch {
			case err != nil:
				return err
			case place.Info == nil || removed[dir]:
				// The state folder comes and goes by itself.
				made[dir] = !paths.Within(p.State, dir) && !paths.Within(dir, p.Path(workspace.KitsDir))
			case !place.Info.IsDir():
				p.faults.Add(diag.Errorf("kit needs a folder here, and this is a file").In(p.Show(dir)).WithFix("Move it away."))
			}
		}
		return nil
	}
	for _, f := range next.Files {
		if err := need(f.Path); err != nil {
			return err
		}
	}
	for _, f := range next.Shared {
		if err := need(f.Path); err != nil {
			return err
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(made)) {
		switch {
		case !made[dir]:
		case needed[dir]:
			next.Folders = append(next.Folders, record.Folder{Path: dir})
		case paths.Confined(dir) != nil:
			return diag.Errorf("the record names the folder %q, which is not allowed: %v", dir, paths.Confined(dir))
		default:
			if place, err := p.links.Dir(dir); err == nil && place.Path == dir && p.inRoots(dir) {
				p.plan.Prune = append(p.plan.Prune, dir)
			}
		}
	}
	for _, root := range p.moved {
		if needed[root] {
			next.Roots = append(next.Roots, record.Folder{Path: root})
		}
	}
	return p.checkReplacedFolders(removed, made)
}

// checkReplacedFolders lets a file take the place of a folder only if all in that folder goes anyway.
func (p *planner) checkReplacedFolders(removed, made map[string]bool) error {
	for _, dir := range p.replaced {
		goes := true
		err := afero.Walk(p.FS, dir, func(name string, _ fs.FileInfo, err error) error {
			goes = goes && (removed[filepath.ToSlash(name)] || made[filepath.ToSlash(name)])
			return err
		})
		if err != nil {
			return err
		}
		if !goes {
			p.faults.Add(diag.Errorf("kit would write a file here, and something else of yours is in the way").In(p.Show(dir)).WithFix("Move it away."))
		}
	}
	return nil
}
