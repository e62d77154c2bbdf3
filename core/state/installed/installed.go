package installed

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/hidden"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Kit is a kit of a workspace with its variables bound. Its items have not been read.
type Kit struct {
	*kit.Kit
	Spec state.Spec
	Vars manifest.Values
	// Root is the kit's folder as texts name it: relative to a project, absolute in user scope.
	Root string
}

// ScanCopy lists the installed copy of a kit. The tree is nil if there is none.
func ScanCopy(w *workspace.Workspace, id string) (*tree.Tree, diag.List) {
	dir := w.Path(workspace.KitsDir, id)
	place, err := (&paths.Resolver{FS: w.FS, Top: w.Top}).Resolve(dir)
	if err != nil || place.Info == nil {
		return nil, diag.From(err)
	}
	return tree.Scan(w.FS, place.Path, w.Show(dir))
}

// IsCopy reports whether an absolute folder is a project's installed copy of a kit.
func IsCopy(dir string) bool {
	above := filepath.Dir(dir)
	_, err := os.Stat(filepath.Join(above, "..", workspace.LockFile))
	return filepath.Base(above) == workspace.KitsDir && err == nil
}

// Load decodes one installed kit. It is nil if the diagnostics hold an error.
func Load(w *workspace.Workspace, spec state.Spec) (*Kit, diag.List) {
	return LoadRevised(w, spec, nil)
}

// LoadRevised is [Load] for a kit as it will be after a revision, which may be nil.
func LoadRevised(w *workspace.Workspace, spec state.Spec, revision *Revision) (*Kit, diag.List) {
	if spec.InPlace {
		return loadInPlace(w, spec, revision)
	}
	files, diags := filesOf(w, spec)
	if diags.HasErrors() {
		return nil, diags
	}
	files, patching, err := asChanged(w, spec, files, revision)
	if err != nil {
		return nil, append(diags, diag.From(err)...)
	}
	files.Name = spec.ID
	k, faults := kit.Load(files)
	diags.Add(faults...)
	if diags.HasErrors() {
		return nil, diags
	}
	k.Patching = patching
	installed, faults := Bind(w, k, spec)
	diags.Add(faults...)
	if diags.HasErrors() {
		return nil, diags
	}
	return installed, diags
}

// filesOf lists a kit's linked folder, or else its installed copy.
func filesOf(w *workspace.Workspace, spec state.Spec) (*tree.Tree, diag.List) {
	if spec.Link {
		return ScanSource(w, spec.Source, path.Clean(spec.Source))
	}
	files, diags := ScanCopy(w, spec.ID)
	if files == nil && diags == nil {
		diags.Add(diag.Errorf("kit %q has no installed copy", spec.ID).At(spec.At).
			WithFix("Run `kit install` to restore it."))
	}
	return files, diags
}

// Bind gives a kit the settings that the workspace has for it.
func Bind(w *workspace.Workspace, k *kit.Kit, spec state.Spec) (*Kit, diag.List) {
	vars, diags := k.Bind(spec.VarsFor(k.Manifest), spec.At)
	if k.ID != spec.ID {
		diags.Add(diag.Errorf("%s holds the kit %q, not %q", spec.Source, k.ID, spec.ID).At(spec.At).
			WithFix("Change the name of this block."))
	}
	root := state.KitRoot(w, spec.ID, spec.Source, spec.Link)
	k.Data = w.Show(w.Path(workspace.LocalDir, workspace.DataDir, spec.ID))
	bound := &Kit{Kit: k, Spec: spec, Vars: vars, Root: root}
	bound.Withhold(spec.Withheld)
	return bound, k.Files.Quote(diags)
}

// Unresolved returns the kit with its variables, for evaluating an expression. It opens no item.
func (k *Kit) Unresolved() *kit.Content { return &kit.Content{Kit: k.Kit, Vars: k.Vars, Root: k.Root} }

// Withhold keeps the items at some addresses from all clients. The kit's own description can be one.
func (k *Kit) Withhold(addresses []string) {
	k.Spec.Withheld = addresses
	if slices.Contains(addresses, hidden.Description) {
		k.Name, k.Description = k.ID, ""
	}
}

// LoadAll decodes all installed kits, sorted by id. It starts no plugin.
// The personal layer has the project's kits too, since its own may depend on them.
func LoadAll(w *workspace.Workspace) ([]*Kit, error) {
	kits, err := loadLayer(w.Shared())
	if err != nil || !w.IsPersonal() {
		return kits, err
	}
	own, err := loadLayer(w)
	return Join(kits, own), err
}

// Join returns a project's kits with those personal ones whose ids the project does not have, sorted by id.
func Join(project, personal []*Kit) []*Kit {
	all := slices.Concat(project, personal)
	slices.SortStableFunc(all, func(a, b *Kit) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(all, func(a, b *Kit) bool { return a.ID == b.ID })
}

func loadLayer(w *workspace.Workspace) ([]*Kit, error) {
	config, err := state.ReadConfig(w)
	if err != nil {
		return nil, err
	}
	lock, err := state.ReadLock(w)
	if err != nil {
		return nil, err
	}
	return parallel.Map(config.Kits, func(spec state.Spec) (*Kit, error) {
		installed, diags := Load(w, lock.Apply(spec))
		return installed, diags.Err()
	})
}

// RuleText is what a rule says. File is its source, from the root of the workspace.
type RuleText struct{ Name, File, Body string }

// RuleTexts returns the body of each rule of one installed kit, by the rule's name in the kit.
func RuleTexts(w *workspace.Workspace, lock *state.Lock, id string) ([]RuleText, error) {
	config, err := state.ReadConfig(w)
	if err != nil || config.Kit(id) == nil {
		return nil, err
	}
	k, diags := Load(w, lock.Apply(*config.Kit(id)))
	if k == nil {
		return nil, diags
	}
	content, diags := k.Resolve(k.Vars, k.Root)
	var texts []RuleText
	for _, item := range content.Items {
		if item.Kind == sdk.KindRule {
			file := path.Join(k.Root, k.OriginalOf(item))
			texts = append(texts, RuleText{Name: item.Name, File: file, Body: strings.TrimSpace(item.Doc.Body)})
		}
	}
	return texts, diags.Err()
}
