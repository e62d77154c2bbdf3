package resolve

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// Request is one source to install. Settings that it leaves out stay as the workspace has them.
type Request struct {
	// Source is as the user typed it.
	Source string
	// Ref is a tag, a branch or a commit, and Version a range over tags.
	Ref, Version string
	// Plugins names plugins of a marketplace, or is "all".
	Plugins []string
	// Pick asks a person which plugins or skills to install. It is nil if there is nobody to ask.
	Pick func(noun string, offers []Option) ([]string, error)
	// Link uses a folder in place.
	Link bool
	// Whole copies also the files that no item seems to need. A kit that has this setting keeps it.
	Whole bool
	// Update lets the source replace another with the same kit id.
	Update bool
	// AllowExec lets back in what an earlier --no-exec left out.
	AllowExec bool
	// Vars holds values as typed, by name.
	Vars          map[string]string
	Only, Exclude []string
	Rename        map[string]string
	// Adapters are activated in the same transaction.
	Adapters []string
	// SharesInPlace also adds the kit of the project's own files. See [ShareInPlace].
	SharesInPlace bool
	// OnlyLooks means that nothing will be installed, so that any folder will do.
	OnlyLooks bool
	// In is a catalog that no workspace file lists. Source is then a name in it.
	In string
	// Offer is set once a name has been found in a catalog. Source and Plugins then say where that is.
	Offer *Offer
}

// Chooses reports whether the request picks a version or a part of its source, or sets anything.
func (r Request) Chooses() bool {
	return r.Ref+r.Version != "" || len(r.Plugins)+len(r.Vars)+len(r.Only)+len(r.Exclude)+len(r.Rename) > 0
}

// Install adds the kit of a source, or some plugins of a marketplace, with the dependencies that can be had.
func Install(
	ctx context.Context, current *plan.Snapshot, sources *source.Sources, request Request, options Options,
) (*Result, error) {
	i := &installer{resolver: newResolver(current, sources, options), request: request}
	i.Layer.Deactivated = false
	if request.SharesInPlace {
		if err := i.addInPlace(); err != nil {
			return i.Result, err
		}
	}
	if spec := i.namedByID(); spec != nil {
		return i.Result, i.change(*spec)
	}
	if err := i.spellSource(); err != nil {
		return i.Result, err
	}
	if err := cmp.Or(i.install(ctx), ctx.Err()); err != nil {
		return i.Result, err
	}
	if err := i.addDependencies(nil); err != nil {
		return i.Result, err
	}
	if sources.UsedCredentials() {
		i.Warnings.Add(diag.Warnf("the credentials in the address were used, and are not stored").
			WithFix("For `kit update` and for other clones, set up a credential helper or SSH for git."))
	}
	return i.Result, i.addAdapters(request.Adapters)
}

type installer struct {
	*resolver
	request Request
	// file is the file of the one item that the address shows, or "".
	file string
	// claimed holds a digest of each item of a marketplace's plugins, by its name.
	claimed map[string]string
}

// spellSource turns the source and the ref as they were typed into what the workspace file holds.
func (i *installer) spellSource() error {
	request := &i.request
	spelled, err := i.sources.Spell(request.Source, i.current.Machine.Dir)
	if err != nil {
		return err
	}
	ref := spelled.Ref
	twoRefs := request.Ref != "" && ref != "" && request.Ref != ref
	if twoRefs || request.Version != "" && request.Ref+ref != "" {
		return diag.Errorf("more than one ref or version is named").WithFix("Name one.")
	}
	if _, err := version.Range(request.Version); err != nil && request.Version != "" {
		return err
	}
	request.Source = spelled.Source
	// A README stands for its whole folder.
	if !strings.HasPrefix(strings.ToLower(spelled.File), "readme") {
		i.file = spelled.File
	}
	request.Ref = cmp.Or(request.Ref, ref)
	if request.OnlyLooks {
		return nil
	}
	return i.checkPlace()
}

// checkPlace refuses a folder that installing would change.
func (i *installer) checkPlace() error {
	w, from := i.current.Workspace, i.request.Source
	if !source.IsFolder(from) {
		if i.request.Link {
			return diag.Errorf("only a folder can be linked, and %q is none", from).
				WithFix("Install it without --link.")
		}
		return nil
	}
	if rel, err := w.Rel(state.SourceFolder(w, from)); err == nil && paths.Within(rel, w.Path(workspace.KitsDir)) {
		return diag.Errorf("%s is an installed copy, not a source", from).
			WithFix("Move the folder out of %s, and install it from there.", w.Show(w.State))
	}
	if !i.request.Link && strings.Trim(from, "./") == "" {
		return diag.Errorf("the kit's folder holds this workspace, so a copy of it would hold kit's own output").
			WithFix("Install it with --link.")
	}
	return nil
}

func (i *installer) install(ctx context.Context) error {
	wanted := i.wanted("")
	whole, err := i.sources.Open(wanted, i.request.Offer.originFor(wanted))
	if err != nil {
		return err
	}
	if packaging.IsGeneratorFolder(whole.Files) && i.request.Link {
		return diag.Errorf("%s is a part of a project, and cannot be linked by itself", i.request.Source).
			WithFix("Link the folder above it, or install it without --link.")
	}
	if whole.IsPacked && i.request.Link {
		return diag.Errorf("%s is a packed folder, which cannot be linked", i.request.Source).
			WithFix("Link the kit that it was made of, or install it without --link.")
	}
	if whole.Market != nil && i.file != "" && i.request.Plugins == nil {
		i.request.Plugins = []string{source.WholeRepository}
	}
	if whole.Market != nil {
		return i.installPlugins(ctx, whole)
	}
	arrival, err := i.read(whole)
	if err != nil {
		return err
	}
	for _, name := range i.request.Plugins {
		if name != allPlugins && name != source.WholeRepository && name != arrival.Kit.ID {
			return diag.Errorf("%s is no marketplace, so it has no plugin %q", i.request.Source, name).
				WithFix("Install it without --plugin.")
		}
	}
	if err := i.pickSkills(arrival.Kit); err != nil {
		return err
	}
	return i.addNamed(arrival, wanted)
}

// wanted says what to open. A source that is installed keeps its id, and its ref unless another is named.
func (i *installer) wanted(plugin string) source.Request {
	request := i.request
	wanted := source.Request{Source: request.Source, Plugin: plugin, Ref: request.Ref, Version: request.Version}
	wanted.Link, wanted.Whole = request.Link, request.Whole
	if request.Offer != nil && request.Ref+request.Version == "" {
		wanted.Ref = request.Offer.Ref
	}
	for _, old := range i.current.Stored.Kits {
		if old.InPlace || !i.sources.Same(old.Source, wanted.Source) || plugin != "" && old.Plugin != plugin {
			continue
		}
		if old.Plugin == plugin {
			wanted.ID, wanted.Source = old.ID, old.Source
			wanted.Link = request.Link || old.Link && !request.Update
			wanted.Whole = request.Whole || old.Whole
		}
		if request.Ref+request.Version == "" {
			wanted.Ref, wanted.Version = old.Ref, old.Version
		}
	}
	return wanted
}

// addNamed adds a kit that the user named, with the request's settings on top of those that it has.
func (i *installer) addNamed(arrival *Arrival, wanted source.Request) error {
	request := i.request
	wanted.ID = arrival.Kit.ID
	wanted.Link = request.Link
	var spec state.Spec
	if old := i.Config.Kit(wanted.ID); old != nil {
		same := old.Source == wanted.Source && old.Plugin == wanted.Plugin
		if !same && !request.Update {
			return diag.Errorf("kit %q is already installed from %s", old.ID, old.Source).At(old.At).
				WithFix("Use --update to take it from %s instead.", wanted.Source)
		}
		spec = *old
		wanted.At = old.At
		wanted.Link = request.Link || old.Link && same && !request.Update
	}
	if request.Only == nil && i.file != "" {
		only, err := i.withItemOfFile(spec, arrival.Kit)
		if err != nil {
			return err
		}
		spec.Only = only
	}
	request.Offer.letIn(&spec)
	spec.Request = wanted
	if faults := request.applyTo(&spec, arrival.Kit); faults.HasErrors() {
		return WithItemFaults(faults, arrival.Kit)
	}
	arrival.Named = true
	i.Requested = append(i.Requested, spec.ID)
	if len(request.Plugins) > 0 {
		i.avoidClashes(arrival, &spec)
	}
	return i.add(arrival, spec)
}

// withItemOfFile adds the item whose file the address shows to those that are taken of a kit.
// old has the kit's settings, and is empty if the kit is new.
func (i *installer) withItemOfFile(old state.Spec, k *kit.Kit) ([]string, error) {
	at := slices.IndexFunc(k.Items, func(item manifest.Item) bool {
		file := k.Files.File(item.Path)
		return file != nil && file.Source() == i.file
	})
	if at < 0 {
		return nil, diag.Errorf("%s is no command, agent or rule of %s", i.file, i.request.Source).
			WithFix("Give the address of a folder, or of an item's file.")
	}
	address := manifest.Address(k.Items[at].Kind, k.Items[at].Name)
	isWhole := old.ID != "" && old.Only == nil
	if isWhole || slices.Contains(old.Only, address) {
		return old.Only, nil
	}
	return append(slices.Clone(old.Only), address), nil
}

// applyTo puts the request's settings into those of a kit, and returns the faults of its variables.
func (r Request) applyTo(spec *state.Spec, k *kit.Kit) (faults diag.List) {
	if r.AllowExec {
		spec.NoExec = false
	}
	if r.Only != nil {
		spec.Only = r.Only
	}
	if r.Exclude != nil {
		spec.Exclude = r.Exclude
	}
	// The maps are copied, since the stored workspace file shares them.
	renames, vars := map[string]string{}, manifest.Values{}
	maps.Copy(renames, spec.Rename)
	maps.Copy(renames, r.Rename)
	maps.Copy(vars, spec.Vars)
	spec.Rename, spec.Vars = renames, vars
	for _, name := range slices.Sorted(maps.Keys(r.Vars)) {
		variable := k.Variable(name)
		if variable == nil {
			faults.Add(k.UnknownVariable(name))
			continue
		}
		value, err := variable.Parse(r.Vars[name])
		vars[name] = value
		faults.Add(diag.From(err)...)
	}
	return faults
}

// Uninstall removes a kit that no other needs.
func Uninstall(current *plan.Snapshot, id string) (*Result, error) {
	r := Unchanged(current)
	if r.Config.Kit(id) == nil {
		return nil, r.Config.NotInstalled(id)
	}
	isLeaving := func(dependency manifest.Dependency) bool { return dependency.ID == id }
	for _, spec := range r.Config.Kits {
		if spec.ID == id {
			continue
		}
		k, _ := installed.Load(current.Workspace, spec) // The next stage reports a kit that does not load.
		if k != nil && slices.ContainsFunc(k.Dependencies, isLeaving) {
			return nil, diag.Errorf("kit %q needs %q", spec.ID, id).WithFix("Run `kit uninstall %s` first.", spec.ID)
		}
	}
	config, err := r.Config.WithoutKit(id)
	if err != nil {
		return nil, err
	}
	r.Config = config
	return r, r.dropAdaptersOf(current.Lock.Pin(id))
}
