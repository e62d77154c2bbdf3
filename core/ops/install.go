package ops

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// Install is one source to install. Settings that it leaves out stay as the workspace has them.
type Install struct {
	Options
	// Source is as the user typed it.
	Source string
	// Ref is a tag, a branch or a commit, and Version a range over tags.
	Ref, Version string
	// Plugins names plugins of a marketplace, or is "all".
	Plugins []string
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
	from, ref, err := m.sources().Spell(request.Source, m.Workspace.Machine.Dir)
	if err != nil {
		return nil, err
	}
	if request.Ref != "" && ref != "" && request.Ref != ref || request.Version != "" && request.Ref+ref != "" {
		return nil, diag.Errorf("more than one ref or version is named").WithFix("Name one.")
	}
	if _, err := version.Range(request.Version); err != nil && request.Version != "" {
		return nil, err
	}
	request.Source, request.Ref = from, cmp.Or(request.Ref, ref)
	if err := m.checkPlace(from, request.Link); err != nil {
		return nil, err
	}
	return m.transact(ctx, request.Options, func(d *draft) error {
		if err := cmp.Or(d.install(&request), d.ctx.Err()); err != nil {
			return err
		}
		if err := d.addDependencies(nil); err != nil {
			return err
		}
		if m.sources().UsedCredentials() {
			d.report.Diagnostics.Add(diag.Warnf("the credentials in the address were used, and are not stored").
				WithFix("For `kit update` and for other clones, set up a credential helper or SSH for git."))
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
	if rel, err := w.Rel(state.SourceFolder(w, from)); err == nil && paths.Within(rel, w.Path(workspace.KitsDir)) {
		return diag.Errorf("%s is an installed copy, not a source", from).WithFix("Move the folder out of %s, and install it from there.", w.Show(w.State))
	}
	if !link && strings.Trim(from, "./") == "" {
		return diag.Errorf("the kit's folder holds this workspace, so a copy of it would hold kit's own output").WithFix("Install it with --link.")
	}
	return nil
}

func (d *draft) install(request *Install) error {
	wanted := d.wanted(request, "")
	whole, err := d.sources().Open(wanted.Request, nil)
	if err != nil {
		return err
	}
	if whole.Market != nil {
		return d.installPlugins(request, whole)
	}
	in, err := d.load(whole)
	if err != nil {
		return err
	}
	for _, name := range request.Plugins {
		if name != allPlugins && name != source.WholeRepository && name != in.kit.ID {
			return diag.Errorf("%s is no marketplace, so it has no plugin %q", request.Source, name).WithFix("Install it without --plugin.")
		}
	}
	return d.addNamed(in, wanted, request)
}

// wanted says what to open for a request. A source that is installed keeps its id, and its ref unless another is named.
func (d *draft) wanted(request *Install, plugin string) state.Spec {
	spec := state.Spec{Request: source.Request{Source: request.Source, Plugin: plugin, Ref: request.Ref, Version: request.Version}}
	for _, old := range d.stored.Kits {
		if !d.sources().Same(old.Source, spec.Source) || plugin != "" && old.Plugin != plugin {
			continue
		}
		if old.Plugin == plugin {
			spec.ID, spec.Source = old.ID, old.Source
		}
		if request.Ref+request.Version == "" {
			spec.Ref, spec.Version = old.Ref, old.Version
		}
	}
	return spec
}

// load reads a kit from its source's files. If it has faults, all of them are reported.
func (d *draft) load(from *source.Opened) (*arrival, error) {
	k, faults := kit.Load(from.Files)
	if k != nil {
		faults.Add(k.CheckFiles()...)
		faults.Add(k.CheckSchemas()...)
	}
	if k != nil && (from.Diagnostics.HasErrors() || faults.HasErrors()) {
		_, faults = kit.Validate(from.Files)
	}
	if all := slices.Concat(from.Diagnostics, faults); all.HasErrors() {
		return nil, all
	}
	in := &arrival{kit: k, pin: state.Pin{Origin: from.Origin}, dir: from.Dir, notes: slices.Concat(from.Diagnostics, faults, k.Notes)}
	in.pin.ID, k.Version = k.ID, cmp.Or(k.Version, git.VersionOf(in.pin.Ref))
	return in, nil
}

// open reads the kit that a spec names, at a pin if one is given.
func (d *draft) open(spec state.Spec, pin *source.Origin, ranges ...string) (*arrival, error) {
	from, err := d.sources().Open(spec.Request, pin, ranges...)
	if err != nil {
		return nil, err
	}
	in, err := d.load(from)
	if err == nil && in.kit.ID != spec.ID {
		return nil, diag.Errorf("%s holds the kit %q, not %q", spec.Source, in.kit.ID, spec.ID).At(spec.At).WithFix("Correct the name or the source in this block.")
	}
	return in, err
}

// addNamed adds a kit that the user named, with the request's settings.
func (d *draft) addNamed(in *arrival, wanted state.Spec, request *Install) error {
	k, spec := in.kit, state.Spec{Request: source.Request{ID: in.kit.ID}}
	link := request.Link
	if old := d.config.Kit(k.ID); old != nil {
		same := old.Source == wanted.Source && old.Plugin == wanted.Plugin
		if !same && !request.Update {
			return diag.Errorf("kit %q is already installed from %s", k.ID, old.Source).At(old.At).
				WithFix("Use --update to take it from %s instead.", wanted.Source)
		}
		spec, link = *old, link || old.Link && same && !request.Update
	}
	spec.Source, spec.Plugin, spec.Ref, spec.Version, spec.Link = wanted.Source, wanted.Plugin, wanted.Ref, wanted.Version, link
	if request.AllowExec {
		spec.NoExec = false
	}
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
	if faults.HasErrors() {
		return withItemFaults(faults, k)
	}
	if in.named = true; len(request.Plugins) > 0 {
		d.avoidClashes(in, &spec)
	}
	return d.add(in, spec)
}

// withItemFaults adds to the faults of a kit's variables those of its items, so that one run tells all.
func withItemFaults(faults diag.List, k *kit.Kit) diag.List {
	_, own := kit.Validate(k.Source)
	return slices.Concat(faults, own.Only(diag.Error)).Sorted()
}

// add puts a kit in the draft.
func (d *draft) add(in *arrival, spec state.Spec) (err error) {
	if in.pin.Commit == "" && spec.Version != "" && !version.Satisfies(in.kit.Version, spec.Version) {
		return diag.Errorf("%s has version %s, which is not in the range %s", spec.Source, cmp.Or(in.kit.Version, "none"), spec.Version).
			At(spec.At).WithFix("Change the range, or leave it out.")
	}
	// An update restores the kits that it does not name, and its flags are not for them.
	spec.NoExec = spec.NoExec || d.NoExec && (d.restores || !in.pinned)
	if old := d.config.Kit(spec.ID); old == nil || !old.SameSettings(spec) {
		if d.config, err = d.config.WithKit(spec); err != nil {
			return err
		}
	}
	d.incoming[spec.ID] = in
	return nil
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
			if k, _ := installed.Load(m.Workspace, spec); k != nil && slices.ContainsFunc(k.Dependencies, func(dep manifest.Dependency) bool { return dep.ID == id }) {
				return diag.Errorf("kit %q needs %q", spec.ID, id).WithFix("Run `kit uninstall %s` first.", spec.ID)
			}
		}
		d.config, err = d.config.WithoutKit(id)
		return err
	})
}
