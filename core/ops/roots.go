package ops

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

func rootFolder(m workspace.Machine, root sdk.Root) string {
	if root.Env != "" && m.Getenv(root.Env) != "" {
		return filepath.Join(m.Abs(m.Getenv(root.Env)), root.EnvDir)
	}
	return filepath.Join(m.UserHome, root.Home)
}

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
		return w.Rel(rootFolder(w.Machine, root))
	case value == "":
		return w.Rel(filepath.Join(w.Machine.UserHome, root.Home))
	default:
		return w.Rel(filepath.Join(w.Abs(value), root.EnvDir))
	}
}

// findRoots returns an adapter's roots in a setup, and names those that a variable has moved.
func findRoots(site *plan.Site, in setup, declared []sdk.Root) (found roots, moved []string, err error) {
	found = roots{}
	for _, root := range declared {
		dir, err := in.folder(site.Workspace, root)
		if err != nil {
			return nil, nil, err
		}
		if site.InFormerHome(dir) {
			return nil, nil, diag.Errorf("this folder lies where your home was before, so kit does not write to it").
				In(site.Show(dir)).WithFix("Point the link or the variable that leads there at a folder of this home.")
		}
		found[root.Name] = dir
		// A fault in the usual folder is no matter while a variable names another.
		if usual, _ := (setup{root.Env: ""}).folder(site.Workspace, root); dir != usual {
			moved = append(moved, root.Name)
		}
	}
	return found, moved, nil
}

// fact answers a query. Of the other active adapters' roots, which all holds too, it tells only where a link leads.
func (r roots) fact(site *plan.Site, all roots, query sdk.FactQuery) (sdk.Fact, error) {
	if r == nil {
		return site.Fact(query.Path, query.Text)
	}
	known := maps.Clone(all)
	maps.Copy(known, r)
	root, _, _ := strings.Cut(query.Path, "/")
	if known[root] == "" {
		return sdk.Fact{}, nil
	}
	fact, err := site.Fact(known.place(query.Path), query.Text)
	if fact.Link = known.name(fact.Link); r[root] == "" {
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
