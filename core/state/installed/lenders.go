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

// CheckBorrowing checks what the flows of the kit in an absolute folder take from
// its dependencies, as far as those can be had without a network: from a folder, or built in.
func CheckBorrowing(m workspace.Machine, c *kit.Content, dir string) (diags diag.List) {
	l := lenders{m, map[string]lender{}, map[string]*kit.Content{}}
	l.declare(c.Kit, dir)
	faults := c.CheckFlows(func(id string) *kit.Content {
		found := l.find(id)
		if found == nil {
			diags.Add(diag.Warnf("what the flows take from %q is not checked, since that kit is not at hand", id).At(l.declared[id].at).
				WithFix("Install both kits in a workspace: activation checks it."))
		}
		return found
	})
	return append(diags, faults...).Sorted()
}

type lenders struct {
	machine  workspace.Machine
	declared map[string]lender
	loaded   map[string]*kit.Content
}

// lender is a dependency as it is declared. dir is where its source would be if that is a folder.
type lender struct {
	dir string
	at  diag.Position
}

func (l lenders) declare(k *kit.Kit, dir string) {
	for _, dep := range k.Dependencies {
		if _, known := l.declared[dep.ID]; known {
			continue
		}
		source := filepath.FromSlash(dep.Source)
		if dir == "" || source == dep.ID && slices.Contains(kits.IDs(), dep.ID) {
			source = ""
		} else if source != "" && !filepath.IsAbs(source) {
			source = filepath.Join(dir, source)
		}
		l.declared[dep.ID] = lender{source, dep.At}
	}
}

func (l lenders) find(id string) *kit.Content {
	if c, tried := l.loaded[id]; tried {
		return c
	}
	l.loaded[id] = nil
	var files *tree.Tree
	dir := l.declared[id].dir
	if dir != "" {
		files, _ = Scan(l.machine, dir, filepath.ToSlash(strings.TrimPrefix(dir, l.machine.Dir+string(filepath.Separator))))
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
	l.declare(k, dir)
	vars, _ := k.Bind(k.Placeholders(), k.At) // the lender's own faults are for its own validation
	l.loaded[id], _ = k.ResolveFlows(vars, id)
	return l.loaded[id]
}
