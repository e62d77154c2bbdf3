package ops

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// planKits brings the installed copies and the lock in line with the draft.
func (d *draft) planKits(b *bundle.Bundle) error {
	var pins []state.Pin
	for _, m := range b.Members {
		pin, err := d.planKit(m)
		if err != nil {
			return err
		}
		if pin.Version, pin.Processes = m.Version, m.Processes; pin.Fetched() {
			pin.Choice = m.Spec.Choice()
		}
		pins = append(pins, pin)
	}
	gone := map[string]bool{}
	for _, pin := range d.lock.Kits {
		if b.Member(pin.ID) != nil || gone[pin.ID] {
			continue
		}
		gone[pin.ID] = true
		if err := d.planCopy(pin.ID, &tree.Tree{}); err != nil {
			return err
		}
		d.report.Kits = append(d.report.Kits, KitChange{ID: pin.ID, Version: pin.Version, Source: pin.Source, Action: Removed})
	}
	if len(pins) == 0 && d.lock.Text == nil {
		return nil
	}
	text, err := state.EncodeLock(pins)
	if err == nil {
		err = d.checkFrozen(text)
	}
	if err == nil && d.lock.Text == nil && d.Workspace.Scope == sdk.ScopeProject {
		var own []byte
		if own, err = d.Workspace.ReadState(".gitattributes"); err == nil && own == nil {
			err = d.planState(".gitattributes", []byte(attributes))
		}
	}
	if err != nil {
		return err
	}
	return d.planState(workspace.LockFile, text)
}

func (d *draft) planKit(m *bundle.Member) (pin state.Pin, err error) {
	spec, in := m.Spec, d.incoming[m.ID]
	if in == nil && !spec.Link {
		return d.checkCopy(m)
	}
	pin = state.Pin{ID: spec.ID, Origin: source.Origin{Source: spec.Source, Plugin: spec.Plugin}, Link: true}
	files := &tree.Tree{}
	if !spec.Link {
		pin, files = in.pin, m.Source
		if pin.Hash, err = files.Sum(); err != nil {
			return pin, err
		}
	}
	before := len(d.transaction.Changes)
	old := d.lock.Pin(m.ID)
	if !spec.Link || old != nil && !old.Link {
		err = d.planCopy(m.ID, files)
	}
	if in == nil {
		return pin, err
	}
	change := KitChange{ID: m.ID, Version: m.Version, Source: spec.Source, Action: Updated, Items: m.Summary().Items, Executes: m.Consentable(pin.Fetched())}
	change.Ref, change.Commit, change.Context = pin.Ref, pin.Commit, contextOf(m)
	switch was := d.stored.Kit(m.ID); {
	case old == nil:
		change.Action = Installed
	case old.Hash != pin.Hash || old.Commit != pin.Commit:
		change.Was = &Revision{old.Version, old.Ref, old.Commit}
	case len(d.transaction.Changes) > before:
		change.Action = Restored
	case was != nil && was.SameSettings(spec):
		change.Action = Unchanged
	}
	d.report.Kits = append(d.report.Kits, change)
	return pin, err
}

// ownFiles leaves out of an installed copy what activation has rendered into it.
func ownFiles(site *plan.Site, id string, files *tree.Tree) *tree.Tree {
	dir := site.Path(workspace.KitsDir, id)
	var rendered []string
	for _, f := range site.Record.Files {
		if paths.Within(f.Path, dir) {
			rendered = append(rendered, f.Path[len(dir)+1:])
		}
	}
	return files.Without(func(f *tree.File) bool { return slices.Contains(rendered, f.Path) })
}

// pinOf returns the pin that an installed copy matches, or nil. A lock with merge markers may offer two.
func pinOf(site *plan.Site, lock *state.Lock, id string, files *tree.Tree) (*state.Pin, error) {
	sum, err := ownFiles(site, id, files).Sum()
	if i := slices.IndexFunc(lock.Kits, func(p state.Pin) bool { return p.ID == id && p.Hash == sum }); i >= 0 {
		return &lock.Kits[i], err
	}
	return nil, err
}

// checkCopy returns the pin of a kit that stays as it is installed.
func (d *draft) checkCopy(m *bundle.Member) (state.Pin, error) {
	pin, err := pinOf(d.site, d.lock, m.ID, m.Source)
	if err != nil {
		return state.Pin{}, err
	}
	if pin == nil && hasMarkers(m.Source) {
		return state.Pin{}, d.mixedCopy(m.ID)
	}
	if pin == nil {
		if pin = d.lock.Pin(m.ID); pin != nil && !pin.Link {
			d.report.edited = true
			d.report.Diagnostics.Add(diag.Warnf("the installed copy of kit %q differs from the lock, and is used as it is", m.ID).In(m.Root).
				WithFix("Make the edit in the kit's source, and install it again. %s", d.Workspace.RepairAdvice()))
		}
	}
	if pin == nil || !pin.Fits(m.Spec) {
		return state.Pin{}, diag.Errorf("kit %q is not installed from %s yet", m.ID, strings.TrimSpace(m.Spec.Source+" "+m.Spec.Ref+m.Spec.Version)).At(m.Spec.At).WithFix("Run `kit install`.")
	}
	return *pin, nil
}

// planCopy makes a kit's installed copy hold exactly these files. An edited copy
// is replaced only by force, and is backed up whenever it goes.
func (d *draft) planCopy(id string, files *tree.Tree) error {
	dir := d.Workspace.Path(workspace.KitsDir, id)
	if linked, err := d.site.Linked(dir); err != nil {
		return err
	} else if linked {
		return diag.Errorf("kit keeps an installed copy here, so this cannot be a link or lie behind one").In(d.Workspace.Show(dir)).
			WithFix("Remove the link. To use a kit's folder in place, install it with --link.")
	}
	old, diags := installed.Copy(d.Workspace, id)
	if diags.HasErrors() {
		return diags
	}
	if old == nil {
		old = &tree.Tree{}
	}
	pin, err := pinOf(d.site, d.lock, id, old)
	if err != nil {
		return err
	}
	changes, err := d.copyChanges(dir, ownFiles(d.site, id, old), files)
	if err != nil {
		return err
	}
	mixed := d.mixed[id] || pin == nil && hasMarkers(old)
	for _, change := range changes {
		change.Backup = pin == nil && change.Old != ""
		if change.Backup && change.New != nil {
			sum, _ := change.New.Sum()
			change.Backup = sum != change.Old
		}
		if change.Backup && len(files.Files) > 0 && !d.Force && !mixed {
			return diag.Errorf("the installed copy of kit %q was edited by hand", id).In(d.Workspace.Show(change.Path)).
				WithFix("Move the edits to the kit's source. %s", d.Workspace.RepairAdvice())
		}
		d.transaction.Changes = append(d.transaction.Changes, change)
		for parent := path.Dir(change.Path); change.New == nil && parent != d.Workspace.State; parent = path.Dir(parent) {
			d.transaction.Prune = append(d.transaction.Prune, parent)
		}
	}
	return nil
}

// respellCopy returns the files of a copy under the spellings that are wanted, where the disk takes both for one.
// It also returns the paths that this has changed.
func (d *draft) respellCopy(dir string, old, files *tree.Tree) (*tree.Tree, map[string]bool, error) {
	if !slices.ContainsFunc(old.Files, func(f *tree.File) bool { return files.File(f.Path) == nil }) {
		return old, nil, nil
	}
	wanted := files.Paths()
	for i, name := range wanted {
		wanted[i] = dir + "/" + name
	}
	spelling := apply.NewSpelling(d.Workspace.FS, wanted)
	respelled, renamed := slices.Clone(old.Files), map[string]bool{}
	for i, f := range old.Files {
		name, err := spelling.Of(dir + "/" + f.Path)
		if err != nil {
			return nil, nil, err
		}
		if name = strings.TrimPrefix(name, dir+"/"); name != f.Path {
			respelled[i], renamed[name] = f.At(name), true
		}
	}
	d.transaction.Renames = append(d.transaction.Renames, spelling.Renames...)
	return tree.New(old.Label, respelled...), renamed, nil
}

func (d *draft) copyChanges(dir string, old, files *tree.Tree) (changes []apply.Change, err error) {
	old, renamed, err := d.respellCopy(dir, old, files)
	if err != nil {
		return nil, err
	}
	add := func(name string, was, now *tree.File) error {
		change := apply.Change{Path: dir + "/" + name, New: now}
		var wanted string
		if was != nil {
			change.Old, err = was.Sum()
		}
		if was != nil && now != nil && err == nil && !renamed[name] {
			wanted, err = now.Sum()
		}
		if err != nil || wanted != "" && wanted == change.Old && (was.Executable == now.Executable || runtime.GOOS == "windows") {
			return err
		}
		if linked, err := d.site.Linked(change.Path); err != nil {
			return err
		} else if linked {
			return diag.Errorf("an installed copy holds no links").In(d.Workspace.Show(change.Path)).WithFix("Remove the link.")
		}
		changes = append(changes, change)
		return nil
	}
	for _, f := range files.Files {
		if err := add(f.Path, old.File(f.Path), f); err != nil {
			return nil, err
		}
	}
	for _, f := range old.Files {
		if files.File(f.Path) == nil {
			if err := add(f.Path, f, nil); err != nil {
				return nil, err
			}
		}
	}
	return changes, nil
}
