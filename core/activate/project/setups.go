package project

import (
	"context"
	"maps"
	"slices"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/plugins/sdk"
)

// People run one client from several folders, each named by a variable in another shell. The record keeps
// each setup that was activated. The adapters are asked once for each, and all that they want is written.

// setup holds, for the variables that move roots, a path in the workspace's FS, or "" if one is not set.
// For a variable that is not in the map, the value in this shell counts.
type setup map[string]string

// setups is the setups that an activation in user scope can serve.
type setups struct {
	// recorded are those that were activated before, and whose folders are still there.
	recorded []setup
	shell    setup
	// movable are the active adapters' roots that a variable can move.
	movable []sdk.Root
}

func (s *setups) withShell() []setup { return sorted(append(slices.Clone(s.recorded), s.shell)) }

// orShell returns the recorded setups, or this shell's if there are none.
func (s *setups) orShell() []setup {
	if len(s.recorded) == 0 {
		return s.withShell()
	}
	return sorted(slices.Clone(s.recorded))
}

// askForUser asks the adapters once for each chosen setup.
func (in Input) askForUser(ctx context.Context, choose func(*setups) []setup) (*Result, error) {
	known, err := in.findSetups(ctx)
	if err != nil {
		return nil, err
	}
	chosen := choose(known)
	result := &Result{}
	result.Want.NewRoots, err = known.newRoots(in.Current, chosen)
	if err != nil {
		return nil, err
	}
	in.Current = in.Current.WithNewRoots(result.Want.NewRoots)
	for _, served := range chosen {
		answers, want, err := in.askAll(ctx, served)
		if err != nil {
			return nil, err
		}
		in.addWant(&result.Want, want)
		result.Want.Setups = append(result.Want.Setups, record.Setup{Variables: served})
		if result.Answers == nil {
			result.Answers = answers
			continue
		}
		for i, answer := range answers {
			result.Answers[i].takeFaults(answer)
		}
	}
	result.Want.Existing, err = known.existingFolders(in.Current, chosen)
	return result, err
}

func (in Input) findSetups(ctx context.Context) (*setups, error) {
	s, complete := &setups{}, true
	for _, name := range in.Active {
		description, err := in.Adapters.Describe(ctx, name)
		complete = complete && err == nil // The failure is reported when the adapter is asked.
		for _, root := range description.Roots {
			if root.Env != "" {
				s.movable = append(s.movable, root)
			}
		}
	}
	shell, err := shellSetup(in.Current.Workspace, s.movable)
	if err != nil {
		return nil, err
	}
	s.shell = shell
	for _, stored := range in.Current.Record.Setups {
		// A variable that is new to a setup, since its adapter is, starts as this shell has it.
		one := maps.Clone(shell)
		for variable, dir := range stored.Variables {
			if _, inUse := shell[variable]; inUse || !complete {
				one[variable] = dir
			}
		}
		s.recorded = append(s.recorded, one)
	}
	if len(s.recorded) == 0 && !in.Current.Record.Empty() {
		s.recorded = []setup{in.setupOfOutput(ctx, shell, s.movable)}
	}
	return s, s.forgetDeleted(in.Current)
}

// sorted gives setups an order that is the same in every shell, with unset variables first, and drops repeats.
func sorted(all []setup) []setup {
	values := func(one setup) (dirs []string) {
		for _, variable := range slices.Sorted(maps.Keys(one)) {
			dirs = append(dirs, variable, one[variable])
		}
		return dirs
	}
	slices.SortFunc(all, func(a, b setup) int { return slices.Compare(values(a), values(b)) })
	return slices.CompactFunc(all, maps.Equal)
}

// forgetDeleted gives a variable whose folder the user has deleted the value that it has in another
// setup. The rest of the setup stays, as it may be the only one with another client's folder.
func (s *setups) forgetDeleted(current *plan.Snapshot) error {
	for _, root := range s.movable {
		var deleted []setup
		substitute := s.shell[root.Env]
		for _, one := range slices.Backward(s.recorded) {
			dir, err := one.folder(current.Workspace, root)
			if err != nil {
				return err
			}
			if isDeleted(current, dir) {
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
func isDeleted(current *plan.Snapshot, dir string) bool {
	if info, err := paths.Lstat(current.FS, dir); err != nil || info != nil {
		return false
	}
	return slices.Contains(current.Record.Existing, record.Folder{Path: dir}) ||
		slices.ContainsFunc(current.Record.Paths(), func(name string) bool { return paths.Within(name, dir) })
}

// newRoots pairs each folder that only a chosen setup has with the same root's folders in the recorded setups.
func (s *setups) newRoots(current *plan.Snapshot, chosen []setup) (pairs []plan.NewRoot, err error) {
	for _, root := range s.movable {
		var folders []string
		for _, one := range slices.Concat(s.recorded, chosen) {
			dir, err := one.folder(current.Workspace, root)
			if err != nil {
				return nil, err
			}
			folders = append(folders, dir)
		}
		originals := folders[:len(s.recorded)]
		for _, dir := range folders[len(s.recorded):] {
			if slices.Contains(originals, dir) || current.InFormerHome(dir) {
				continue
			}
			for _, original := range originals {
				pairs = append(pairs, plan.NewRoot{Path: dir, CopyOf: original})
			}
		}
	}
	return pairs, nil
}

// existingFolders lists those folders of the chosen setups that are there and that kit did not make.
func (s *setups) existingFolders(current *plan.Snapshot, chosen []setup) (existing []record.Folder, err error) {
	for _, one := range chosen {
		for _, root := range s.movable {
			dir, err := one.folder(current.Workspace, root)
			if err != nil {
				return nil, err
			}
			info, err := paths.Lstat(current.FS, dir)
			if err != nil {
				return nil, err
			}
			folder := record.Folder{Path: dir}
			if info != nil && !slices.Contains(current.Record.Folders, folder) && !slices.Contains(existing, folder) {
				existing = append(existing, folder)
			}
		}
	}
	return existing, nil
}

// addWant adds one setup's output. Where setups share a place, such as in ~/.agents, the first one wins.
func (in Input) addWant(all *plan.Want, more plan.Want) {
	all.Roots = append(all.Roots, more.Roots...)
	view := in.Current.WithRoots(all.Roots)
	resolved := func(name string) string {
		if place, err := view.Resolve(name); err == nil {
			return place.Path
		}
		return name // The plan meets the fault again, and reports it.
	}
	address := func(part plan.Part) string {
		part.Path = resolved(part.Path)
		return part.Place()
	}
	files, parts := map[string]bool{}, map[string]bool{}
	for _, f := range all.Files {
		files[resolved(f.Path)] = true
	}
	for _, part := range all.Parts {
		parts[address(part)] = true
	}
	if len(files)+len(parts) == 0 {
		all.Files, all.Parts = more.Files, more.Parts
		return
	}
	more.Files = slices.DeleteFunc(more.Files, func(f plan.File) bool { return files[resolved(f.Path)] })
	more.Parts = slices.DeleteFunc(more.Parts, func(part plan.Part) bool { return parts[address(part)] })
	all.Files, all.Parts = append(all.Files, more.Files...), append(all.Parts, more.Parts...)
}
