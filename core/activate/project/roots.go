package project

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// roots holds an adapter's folders in user scope, by name. It is nil in a
// project, where the adapter's paths are the workspace's.
type roots map[string]string

// shellSetup returns the variables of these roots as this shell has them.
func shellSetup(w *workspace.Workspace, movable []sdk.Root) (setup, error) {
	here := setup{}
	for _, root := range movable {
		here[root.Env] = ""
		if value := w.Machine.Getenv(root.Env); value != "" {
			dir, err := w.Rel(w.Machine.Abs(value))
			if err != nil {
				return nil, err
			}
			here[root.Env] = dir
		}
	}
	return here, nil
}

// folder returns where a root is in this setup, with its links resolved.
func (s setup) folder(w *workspace.Workspace, root sdk.Root) (string, error) {
	switch value, known := s[root.Env]; {
	case !known:
		return w.Rel(w.Machine.RootFolder(root))
	case value == "":
		return w.Rel(filepath.Join(w.Machine.UserHome, root.Home))
	default:
		return w.Rel(filepath.Join(w.Abs(value), root.EnvDir))
	}
}

// placeRoots gives each adapter that has described itself its folders in a setup. It returns
// the roots of all, and the names of those that a variable has moved. A project has none.
func (in Input) placeRoots(answers []*Answer, served setup) (all roots, moved []string, err error) {
	all = roots{}
	for _, answer := range answers {
		if answer.Failure != nil || in.Current.Scope != sdk.ScopeUser {
			continue
		}
		if len(answer.Description.Roots) == 0 {
			return nil, nil, diag.Errorf("the adapter %q has no user scope", answer.Name).
				WithFix("Activate it in a project, without --global.")
		}
		found, movedNow, err := findRoots(in.Current, served, answer.Description.Roots)
		if err != nil {
			return nil, nil, err
		}
		answer.roots = found
		maps.Copy(all, found)
		moved = append(moved, movedNow...)
	}
	slices.Sort(moved)
	return all, slices.Compact(moved), nil
}

// folders lists the roots' folders, each before those in it.
func (r roots) folders() []string { return slices.Sorted(maps.Values(r)) }

// findRoots returns an adapter's roots in a setup, and names those that a variable has moved.
func findRoots(current *plan.Snapshot, in setup, declared []sdk.Root) (found roots, moved []string, err error) {
	found = roots{}
	for _, root := range declared {
		dir, err := in.folder(current.Workspace, root)
		if err != nil {
			return nil, nil, err
		}
		if current.InFormerHome(dir) {
			return nil, nil, diag.Errorf("this folder lies where your home was before, so kit does not write to it").
				In(current.Show(dir)).
				WithFix("Point the link or the variable that leads there at a folder of this home.")
		}
		found[root.Name] = dir
		// A fault in the usual folder is no matter while a variable names another.
		if usual, _ := (setup{root.Env: ""}).folder(current.Workspace, root); dir != usual {
			moved = append(moved, root.Name)
		}
	}
	return found, moved, nil
}

// fact answers a query about a path. r holds the asking adapter's roots, and all those of every active adapter.
// About a path in another adapter's root, the fact says only where a link leads.
func (r roots) fact(current *plan.Snapshot, all roots, query sdk.FactQuery) (sdk.Fact, error) {
	if r == nil {
		return current.Fact(query.Path, query.Text)
	}
	known := maps.Clone(all)
	maps.Copy(known, r)
	root, _, _ := strings.Cut(query.Path, "/")
	if known[root] == "" {
		return sdk.Fact{}, nil
	}
	fact, err := current.Fact(known.place(query.Path), query.Text)
	fact.Link = known.name(fact.Link)
	if r[root] == "" {
		fact = sdk.Fact{Link: fact.Link}
	}
	return fact, err
}

// place turns an adapter's path into the workspace's.
func (r roots) place(name string) string {
	if r == nil {
		return name
	}
	root, rest, _ := strings.Cut(name, "/")
	return path.Join(r[root], rest)
}

// name is the reverse of place. A path outside the roots is given as an absolute one.
func (r roots) name(place string) string {
	if r == nil || place == "" {
		return place
	}
	name, longest := "/"+place, 0
	for _, root := range slices.Sorted(maps.Keys(r)) {
		if dir := r[root]; paths.Within(place, dir) && len(dir) > longest {
			name, longest = root+place[len(dir):], len(dir)
		}
	}
	return name
}
