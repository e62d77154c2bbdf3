package installed

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/kits"
)

// CheckFlowDependencies checks what the flows of the kit in an absolute folder take from
// its dependencies, as far as those can be had without a network: from a folder, or built in.
func CheckFlowDependencies(m workspace.Machine, c *kit.Content, dir string) (diags diag.List) {
	deps := dependencies{machine: m, declared: map[string]declaration{}, loaded: map[string]*kit.Content{}}
	deps.declare(c.Kit, dir)
	faults := c.CheckFlows(func(id string) *kit.Content {
		found := deps.find(id)
		if found == nil {
			diags.Add(diag.Warnf("what the flows take from %q is not checked, since that kit is not at hand", id).
				At(deps.declared[id].at).
				WithFix("Install both kits in a workspace: activation checks it."))
		}
		return found
	})
	return append(diags, faults...).Sorted()
}

// dependencies loads a kit's dependencies, and theirs, as its flows ask for them.
type dependencies struct {
	machine  workspace.Machine
	declared map[string]declaration
	loaded   map[string]*kit.Content
}

// declaration is where a kit names a dependency. dir is where its source would be if that is a folder.
type declaration struct {
	dir string
	at  diag.Position
}

func (deps dependencies) declare(k *kit.Kit, dir string) {
	for _, dep := range k.Dependencies {
		if _, known := deps.declared[dep.ID]; known {
			continue
		}
		folder := filepath.FromSlash(dep.Source)
		isBuiltin := folder == dep.ID && slices.Contains(kits.IDs(), dep.ID)
		if dir == "" || isBuiltin {
			folder = ""
		} else if folder != "" && !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		deps.declared[dep.ID] = declaration{dir: folder, at: dep.At}
	}
}

func (deps dependencies) find(id string) *kit.Content {
	if c, tried := deps.loaded[id]; tried {
		return c
	}
	deps.loaded[id] = nil
	var files *tree.Tree
	dir := deps.declared[id].dir
	if dir != "" {
		label := filepath.ToSlash(strings.TrimPrefix(dir, deps.machine.Dir+string(filepath.Separator)))
		files, _ = Scan(deps.machine, dir, label)
	} else if slices.Contains(kits.IDs(), id) {
		files, _ = source.Builtin(kits.FS(), id)
	}
	if files == nil {
		return nil
	}
	k, diags := kit.Load(files)
	if diags.HasErrors() || k.ID != id {
		return nil
	}
	deps.declare(k, dir)
	vars, _ := k.Bind(k.Placeholders(), k.At) // Its own faults are reported when it is validated itself.
	deps.loaded[id], _ = k.ResolveFlows(vars, id)
	return deps.loaded[id]
}
