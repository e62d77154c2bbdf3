package ops

import (
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/plugins/sdk"
)

// People run one client from several folders, each named by a variable in another shell. The record keeps
// each setup that was activated. The adapters are asked once for each, and all that they want is written.

// setup holds, for the variables that move roots, a path in the workspace's FS, or "" if one is not set.
// A variable that it lacks is as this shell has it.
type setup map[string]string

// setups is what an activation in user scope serves.
type setups struct {
	all []setup
	// movable are the active adapters' roots that a variable can move.
	movable []sdk.Root
	// existing are those folders of these roots that kit did not make.
	existing []record.Folder
}

// findSetups returns the recorded setups whose folders are still there, and this shell's if the command adds it.
func (d *draft) findSetups(b *bundle.Bundle) (*setups, error) {
	s, complete := &setups{}, true
	for _, name := range d.config.Adapters {
		description, err := d.Adapters.Describe(d.ctx, name)
		complete = complete && err == nil // the failure is reported when the adapter is asked
		for _, root := range description.Roots {
			if root.Env != "" {
				s.movable = append(s.movable, root)
			}
		}
	}
	here, err := shellSetup(d.Workspace, s.movable)
	if err != nil {
		return nil, err
	}
	for _, stored := range d.site.Record.Setups {
		// A variable that is new to a setup, since its adapter is, starts as this shell has it.
		one := maps.Clone(here)
		for variable, dir := range stored.Variables {
			if _, inUse := here[variable]; inUse || !complete {
				one[variable] = dir
			}
		}
		s.all = append(s.all, one)
	}
	if len(s.all) == 0 && !d.site.Record.Empty() {
		s.all = []setup{d.setupOfOutput(b, here, s.movable)}
	}
	if err := s.forgetDeleted(d.site, here); err != nil {
		return nil, err
	}
	if len(s.all) == 0 || d.activatesShell() {
		s.all = append(s.all, here)
	}
	s.sort()
	return s, s.findExisting(d.site)
}

// activatesShell reports whether the command brings output to this shell's folders, if they have none yet.
func (d *draft) activatesShell() bool {
	uninstalls := len(d.config.Kits) < len(d.stored.Kits)
	return !d.removesOnly && !d.updates && !uninstalls
}

// sort gives the setups an order that is the same in every shell, with unset variables first.
func (s *setups) sort() {
	values := func(one setup) (dirs []string) {
		for _, variable := range slices.Sorted(maps.Keys(one)) {
			dirs = append(dirs, variable, one[variable])
		}
		return dirs
	}
	slices.SortFunc(s.all, func(a, b setup) int { return slices.Compare(values(a), values(b)) })
	s.all = slices.CompactFunc(s.all, maps.Equal)
}

// forgetDeleted gives a variable whose folder the user has deleted the value that it has in another
// setup. The rest of the setup stays, as it may be the only one with another client's folder.
func (s *setups) forgetDeleted(site *plan.Site, here setup) error {
	for _, root := range s.movable {
		var deleted []setup
		substitute := here[root.Env]
		for _, one := range slices.Backward(s.all) {
			dir, err := one.folder(site.Workspace, root)
			if err != nil {
				return err
			}
			if isDeleted(site, dir) {
				deleted = append(deleted, one)
			} else {
				substitute = one[root.Env]
			}
		}
		for _, one := range deleted {
			one[root.Env] = substitute
		}
	}
	return nil
}

// isDeleted tells a folder that is gone from one that was never needed.
func isDeleted(site *plan.Site, dir string) bool {
	if info, err := paths.Lstat(site.FS, dir); err != nil || info != nil {
		return false
	}
	return slices.Contains(site.Record.Existing, record.Folder{Path: dir}) ||
		slices.ContainsFunc(site.Record.Paths(), func(name string) bool { return paths.Within(name, dir) })
}

func (s *setups) findExisting(site *plan.Site) error {
	for _, one := range s.all {
		for _, root := range s.movable {
			dir, err := one.folder(site.Workspace, root)
			if err != nil {
				return err
			}
			info, err := paths.Lstat(site.FS, dir)
			if err != nil {
				return err
			}
			folder := record.Folder{Path: dir}
			if info != nil && !slices.Contains(site.Record.Folders, folder) && !slices.Contains(s.existing, folder) {
				s.existing = append(s.existing, folder)
			}
		}
	}
	return nil
}

// addWant adds one setup's output. Where setups share a place, such as in ~/.agents, the first has its way.
func (d *draft) addWant(all *plan.Want, more plan.Want) {
	resolved := func(name string) string {
		if place, err := d.site.Resolve(name); err == nil {
			return place.Path
		}
		return name // planning meets the fault again
	}
	address := func(part plan.Part) [3]string {
		return [3]string{resolved(part.Path), strings.Join(part.Key, "\x00"), part.Element}
	}
	files, parts := map[string]bool{}, map[[3]string]bool{}
	for _, f := range all.Files {
		files[resolved(f.Path)] = true
	}
	for _, part := range all.Parts {
		parts[address(part)] = true
	}
	more.Files = slices.DeleteFunc(more.Files, func(f plan.File) bool { return files[resolved(f.Path)] })
	more.Parts = slices.DeleteFunc(more.Parts, func(part plan.Part) bool { return parts[address(part)] })
	all.Files, all.Parts = append(all.Files, more.Files...), append(all.Parts, more.Parts...)
}
