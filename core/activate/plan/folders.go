package plan

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state/record"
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
				p.faults.Add(p.fileForFolder(dir))
			}
		}
		return nil
	}
	files := next.Paths()
	for _, file := range files {
		if err := need(file); err != nil {
			return err
		}
	}
	if len(p.plan.Changes) > 0 {
		p.checkDistinct(files, needed)
	}
	for _, dir := range slices.Sorted(maps.Keys(made)) {
		switch {
		case !made[dir]:
		case needed[dir]:
			next.Folders = append(next.Folders, record.Folder{Path: dir})
		case paths.Confined(dir) != nil:
			return notAllowed(dir)
		default:
			place, err := p.links.Dir(dir)
			if _, isLink := errors.AsType[*paths.LinkError](err); err != nil && !isLink {
				return err
			}
			if place.Path == dir && p.inRoots(dir) {
				p.plan.Prune = append(p.plan.Prune, dir)
			}
		}
	}
	// A merge can drop the line of a folder that the other branch still used. Git keeps no empty folder either.
	for _, change := range p.plan.Changes {
		dir := path.Dir(change.Path)
		if p.Record.Conflicted && change.New == nil && !needed[dir] && !paths.Within(dir, p.State) {
			p.plan.Prune = append(p.plan.Prune, dir)
		}
	}
	for _, root := range p.moved {
		if needed[root] {
			next.Roots = append(next.Roots, record.Folder{Path: root})
		}
	}
	return p.checkReplacedFolders(removed, made)
}

// checkDistinct refuses outputs that some system would take for one.
func (p *planner) checkDistinct(files []string, folders map[string]bool) {
	const fix = "Deactivate the adapter that wants one of them, or rename the item."
	spelling := make(map[string]string, len(files))
	for _, file := range files {
		folded := paths.Fold(file)
		if other, seen := spelling[folded]; seen && other != file {
			p.faults.Add(diag.Errorf("this name differs from %s only by case, "+
				"so Windows and macOS would take them for one", p.Show(other)).In(p.Show(file)).WithFix(fix))
		}
		spelling[folded] = file
		if folders[file] {
			p.faults.Add(diag.Errorf("this is wanted both as a file and as a folder").In(p.Show(file)).WithFix(fix))
		}
	}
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
			p.faults.Add(p.otherForFile(dir))
		}
	}
	return nil
}
