package manage

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/plan"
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

func movedRoots(m workspace.Machine, declared []sdk.Root) (names []string) {
	for _, root := range declared {
		if rootFolder(m, root) != filepath.Join(m.UserHome, root.Home) {
			names = append(names, root.Name)
		}
	}
	return names
}

func findRoots(w *workspace.Workspace, declared []sdk.Root) (roots, error) {
	found := roots{}
	for _, root := range declared {
		dir, err := w.Rel(rootFolder(w.Machine, root))
		if err != nil {
			return nil, err
		}
		found[root.Name] = dir
	}
	return found, nil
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
