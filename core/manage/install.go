package manage

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/manifest"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/workspace"
)

// Install is one kit to install. Settings that it leaves out stay as the workspace has them.
type Install struct {
	Options
	// Source is as the user typed it.
	Source string
	// Link uses a folder in place.
	Link bool
	// Update lets the source replace another with the same kit id.
	Update bool
	// Vars holds values as typed, by name.
	Vars          map[string]string
	Only, Exclude []string
	Rename        map[string]string
	// Adapters are activated in the same transaction.
	Adapters []string
}

// Install validates a kit, copies it with the dependencies that can be had, and
// activates if the workspace has adapters.
func (m *Manager) Install(ctx context.Context, request Install) (*Report, error) {
	from, err := m.sources().Spell(request.Source, m.Workspace.Machine.Dir)
	if err != nil {
		return nil, err
	}
	if err := m.checkPlace(from, request.Link); err != nil {
		return nil, err
	}
	return m.transact(ctx, request.Options, func(d *draft) error {
		k, err := d.open(from)
		if err != nil {
			return err
		}
		spec, err := d.specFor(k, from, request)
		if err == nil {
			err = d.add(k, spec)
		}
		if err != nil {
			return err
		}
		return d.addAdapters(request.Adapters)
	})
}

// checkPlace refuses a folder that installing would change.
func (m *Manager) checkPlace(from string, link bool) error {
	w := m.Workspace
	if !source.IsFolder(from) {
		if link {
			return diag.Errorf("only a folder can be linked, and %q is none", from).WithFix("Install it without --link.")
		}
		return nil
	}
	if rel, err := w.Rel(w.Folder(from)); err == nil && paths.Within(rel, w.Path(workspace.KitsDir)) {
		return diag.Errorf("%s is an installed copy, not a source", from).WithFix("Move the folder out of %s, and install it from there.", w.Show(w.State))
	}
	if !link && strings.Trim(from, "./") == "" {
		return diag.Errorf("the kit's folder holds this workspace, so a copy of it would hold kit's own output").WithFix("Install it with --link.")
	}
	return nil
}

// open reads a kit from its source. If it has faults, all of them are reported.
func (d *draft) open(from string) (*kit.Kit, error) {
	files, diags := d.sources().Open(from)
	if files == nil {
		return nil, diags
	}
	k, faults := kit.Load(files)
	if k != nil {
		faults.Add(k.CheckFiles()...)
	}
	if diags.HasErrors() || faults.HasErrors() {
		_, faults = kit.Validate(files)
	}
	return k, d.warn(append(diags, faults...))
}

func (d *draft) specFor(k *kit.Kit, from string, request Install) (workspace.Spec, error) {
	spec := workspace.Spec{ID: k.ID}
	if old := d.config.Kit(k.ID); old != nil {
		if old.Source != from && !request.Update {
			return spec, diag.Errorf("kit %q is already installed from %s", k.ID, old.Source).At(old.At).
				WithFix("Use --update to take it from %s instead.", from)
		}
		spec = *old
		request.Link = request.Link || old.Link && old.Source == from && !request.Update
	}
	spec.Source, spec.Link = from, request.Link
	if request.Only != nil {
		spec.Only = request.Only
	}
	if request.Exclude != nil {
		spec.Exclude = request.Exclude
	}
	renames, vars := map[string]string{}, manifest.Values{}
	maps.Copy(renames, spec.Rename)
	maps.Copy(renames, request.Rename)
	maps.Copy(vars, spec.Vars)
	spec.Rename, spec.Vars = renames, vars
	var faults diag.List
	for _, name := range slices.Sorted(maps.Keys(request.Vars)) {
		v := k.Variable(name)
		if v == nil {
			faults.Add(k.UnknownVariable(name))
			continue
		}
		value, err := v.Parse(request.Vars[name])
		vars[name] = value
		faults.Add(diag.From(err)...)
	}
	return spec, faults.Err()
}

// add puts a kit in the draft, with each dependency that is built in or has a source.
func (d *draft) add(k *kit.Kit, spec workspace.Spec) (err error) {
	if d.config, err = d.config.WithKit(spec); err != nil {
		return err
	}
	d.incoming[k.ID] = &arrival{k, workspace.Pin{ID: k.ID, Source: spec.Source}}
	for _, dep := range k.Dependencies {
		from := dep.ID
		switch {
		case d.config.Kit(dep.ID) != nil:
			continue
		case d.sources().IsBuiltin(dep.ID):
		case dep.Source == "":
			continue
		default:
			if from, err = d.sources().Spell(dep.Source, d.Workspace.Folder(spec.Source)); err != nil {
				return diag.Errorf("cannot get the dependency %q: %s", dep.ID, diag.From(err)[0].Summary).At(dep.At).WithFix("Correct its source, or install it first.")
			}
		}
		other, err := d.open(from)
		if err != nil {
			return err
		}
		if other.ID != dep.ID {
			return diag.Errorf("%s holds the kit %q, not %q", from, other.ID, dep.ID).At(dep.At).WithFix("Correct the dependency's name or its source.")
		}
		if err := d.add(other, workspace.Spec{ID: dep.ID, Source: from, Link: spec.Link && source.IsFolder(from)}); err != nil {
			return err
		}
	}
	return nil
}

// Restore installs each kit of the workspace file whose copy is missing or is not as the lock says.
func (m *Manager) Restore(ctx context.Context, options Options) (*Report, error) {
	return m.transact(ctx, options, func(d *draft) error {
		if d.config.Text == nil {
			return diag.Errorf("there is nothing to restore: %s does not exist", m.Workspace.Show(m.Workspace.Path(workspace.ConfigFile))).
				WithFix("Name a kit to install: `kit install SOURCE`.")
		}
		for _, spec := range d.stored.Kits {
			if err := d.restore(spec); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d *draft) restore(spec workspace.Spec) error {
	pin := d.lock.Pin(spec.ID)
	if pin != nil && (pin.Source != spec.Source || pin.Link != spec.Link) {
		pin = nil
	}
	if pin != nil && pin.Link {
		return nil
	}
	if files, _ := d.Workspace.Copy(spec.ID); pin != nil && files != nil {
		if matching, err := pinOf(d.site, d.lock, spec.ID, files); err != nil || matching != nil {
			return err
		}
	}
	k, err := d.open(spec.Source)
	if err != nil {
		return err
	}
	if k.ID != spec.ID {
		return diag.Errorf("%s holds the kit %q, not %q", spec.Source, k.ID, spec.ID).At(spec.At).WithFix("Change the name of this block.")
	}
	if pin != nil {
		sum, err := k.Source.Sum()
		if err != nil {
			return err
		}
		if sum != pin.Hash {
			return diag.Errorf("kit %q at %s does not have the hash that the lock holds", spec.ID, spec.Source).At(spec.At).
				WithDetail("The lock has %s, and the source has %s.", pin.Hash, sum).
				WithFix("If the change is meant, run `kit install %s`.", spec.Source)
		}
	}
	return d.add(k, spec)
}

// Uninstall removes a kit that no other needs, and its output.
func (m *Manager) Uninstall(ctx context.Context, id string, options Options) (*Report, error) {
	return m.transact(ctx, options, func(d *draft) (err error) {
		if d.config.Kit(id) == nil {
			return d.config.NotInstalled(id)
		}
		for _, spec := range d.config.Kits {
			if spec.ID == id {
				continue
			}
			if k, _ := m.Workspace.Load(spec); k != nil && slices.ContainsFunc(k.Dependencies, func(dep manifest.Dependency) bool { return dep.ID == id }) {
				return diag.Errorf("kit %q needs %q", spec.ID, id).WithFix("Run `kit uninstall %s` first.", spec.ID)
			}
		}
		d.config, err = d.config.WithoutKit(id)
		return err
	})
}
