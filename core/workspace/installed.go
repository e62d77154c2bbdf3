package workspace

import (
	"path"
	"path/filepath"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/manifest"
	"github.com/kit/kit/core/parallel"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/tree"
)

// Installed is a kit of a workspace with its variables bound. Its items have not been read.
type Installed struct {
	*kit.Kit
	Spec Spec
	Vars manifest.Values
	// Root is the kit's folder as texts name it: relative to a project, absolute in user scope.
	Root string
}

// Root returns an installed kit's folder as texts name it.
func (w *Workspace) Root(id, source string, link bool) string {
	if link {
		return path.Clean(w.followHome(source))
	}
	return w.Show(w.Path(KitsDir, id))
}

// Folder makes absolute a folder that the workspace's files name.
func (w *Workspace) Folder(name string) string {
	if filepath.IsAbs(filepath.FromSlash(name)) {
		return filepath.FromSlash(w.followHome(name))
	}
	return w.Abs(name)
}

// Copy lists the installed copy of a kit. The tree is nil if there is none.
func (w *Workspace) Copy(id string) (*tree.Tree, diag.List) {
	dir := w.Path(KitsDir, id)
	place, err := (&paths.Resolver{FS: w.FS, Top: w.Top}).Resolve(dir)
	if err != nil || place.Info == nil {
		return nil, diag.From(err)
	}
	return tree.Scan(w.FS, place.Path, w.Show(dir))
}

// Load decodes one installed kit. It is nil if the diagnostics hold an error.
func (w *Workspace) Load(spec Spec) (*Installed, diag.List) {
	var files *tree.Tree
	var diags diag.List
	if spec.Link {
		files, diags = w.ScanSource(spec.Source, path.Clean(spec.Source))
	} else if files, diags = w.Copy(spec.ID); files == nil && diags == nil {
		diags.Add(diag.Errorf("kit %q has no installed copy", spec.ID).At(spec.At).WithFix("Run `kit install` to restore it."))
	}
	if diags.HasErrors() {
		return nil, diags
	}
	files.Name = spec.ID
	k, faults := kit.Load(files)
	if diags.Add(faults...); diags.HasErrors() {
		return nil, diags
	}
	installed, faults := w.Bind(k, spec)
	if diags.Add(faults...); diags.HasErrors() {
		return nil, diags
	}
	return installed, diags
}

// Bind gives a kit the settings that the workspace has for it.
func (w *Workspace) Bind(k *kit.Kit, spec Spec) (*Installed, diag.List) {
	vars, diags := k.Bind(spec.Vars, spec.At)
	if k.ID != spec.ID {
		diags.Add(diag.Errorf("%s holds the kit %q, not %q", spec.Source, k.ID, spec.ID).At(spec.At).WithFix("Change the name of this block."))
	}
	return &Installed{Kit: k, Spec: spec, Vars: vars, Root: w.Root(spec.ID, spec.Source, spec.Link)}, k.Files.Quote(diags)
}

// Kits decodes all installed kits, sorted by id. It starts no plugin.
func (w *Workspace) Kits() ([]*Installed, error) {
	config, err := w.Config()
	if err != nil {
		return nil, err
	}
	return parallel.Map(config.Kits, func(spec Spec) (*Installed, error) {
		installed, diags := w.Load(spec)
		return installed, diags.Err()
	})
}
