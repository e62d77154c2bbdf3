package ops

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/hidden"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// Inspection is what a source holds, and what kit and the clients would make of it.
type Inspection struct {
	InspectedKit
	// Others has the further plugins that were asked for, and then the dependencies that would come along.
	Others []InspectedKit `json:"other_kits"`
	// Adapters names those that were asked for their losses.
	Adapters []string `json:"adapters"`

	Diagnostics diag.List `json:"-"`
}

// Inspect tells of a source, or of the installed kit whose id the request has in its place. The losses are those of
// the request's adapters, or else of the workspace's. It writes nothing but git's cache, and runs nothing of the kit.
func (m *Manager) Inspect(ctx context.Context, request resolve.Request) (*Inspection, error) {
	c := m.newCommand(ctx, Options{})
	defer c.close()
	request.OnlyLooks, request.Pick = true, c.person.picker(ctx)
	i := &inspector{command: c, result: &Inspection{Others: []InspectedKit{}, Adapters: []string{}}}
	request, warnings, err := c.lookUp(request)
	if err != nil {
		return nil, slices.Concat(warnings, diag.From(err))
	}
	i.result.Diagnostics.Add(warnings...)
	err = m.look(ctx, func(current *plan.Snapshot) error {
		i.current = current
		return i.inspect(request)
	})
	if _, isUsage := errors.AsType[UnknownAdapterError](err); isUsage {
		return nil, err
	}
	if err != nil {
		return nil, maskAll(slices.Concat(i.result.Diagnostics, m.quote(diag.From(err))), nil)
	}
	return i.result, nil
}

// inspector makes one inspection.
type inspector struct {
	*command
	current *plan.Snapshot
	result  *Inspection
	// kits has all that go into the bundle, with no item withheld, and shown has the ids of those to tell of.
	kits  []*installed.Kit
	shown []string
	// arrivals is empty for an installed kit.
	arrivals map[string]*resolve.Arrival
}

func (i *inspector) inspect(request resolve.Request) error {
	var err error
	if id := i.installedID(request); id != "" {
		err = i.takeInstalled(id)
	} else {
		err = i.takeSource(request)
	}
	if err != nil {
		return err
	}
	b, hiddenText, err := i.build()
	if err != nil {
		return err
	}
	losses, err := i.losses(b, request.Adapters)
	if err != nil {
		return err
	}
	for _, id := range i.shown {
		k := i.describe(b.Member(id), hiddenText[id], lossesOf(id, losses))
		if id == i.shown[0] {
			i.result.InspectedKit = k
		} else {
			i.result.Others = append(i.result.Others, k)
		}
	}
	return nil
}

// installedID returns the installed kit that a request names by its id or by the folder of its copy, or "".
// A request that chooses anything is about a source.
func (i *inspector) installedID(request resolve.Request) string {
	if request.Chooses() {
		return ""
	}
	w := i.current.Workspace
	folder, _ := w.Rel(w.Machine.Abs(request.Source)) // What lies outside the workspace is no copy.
	for _, id := range i.current.Config.IDs() {
		if request.Source == id || folder == w.Path(workspace.KitsDir, id) {
			return id
		}
	}
	return ""
}

// takeInstalled loads all installed kits, since they share the clients' room. Only the one with that id must load.
func (i *inspector) takeInstalled(id string) error {
	i.shown = []string{id}
	for _, spec := range i.current.Config.Kits {
		if spec.ID == id {
			spec = spec.Withholding(nil)
		}
		k, faults := i.current.LoadInstalled(spec)
		if k != nil {
			i.kits = append(i.kits, k)
		} else if spec.ID == id {
			return faults
		}
	}
	return nil
}

// takeSource gets the kits that an install would, in a workspace that has no others.
func (i *inspector) takeSource(request resolve.Request) error {
	resolved, err := resolve.Install(i.ctx, i.current.WithoutKits(), i.sources, request, resolve.Options{})
	i.result.Diagnostics.Add(slices.Concat(resolved.Warnings, resolved.Skipped)...)
	if err != nil {
		return err
	}
	i.arrivals, i.shown = resolved.Arrivals, resolved.Requested
	for _, spec := range resolved.Config.Kits {
		arrival := resolved.Arrivals[spec.ID]
		// Nobody need give a value just to look.
		vars := arrival.Kit.Placeholders()
		maps.Copy(vars, spec.Vars)
		spec.Vars = vars
		k, faults := installed.Bind(i.current.Workspace, arrival.Kit, spec)
		if faults.HasErrors() {
			return faults
		}
		i.kits = append(i.kits, k)
		if !slices.Contains(i.shown, spec.ID) {
			i.shown = append(i.shown, spec.ID)
		}
	}
	missing, wrong := bundle.CheckDependencies(i.kits)
	i.result.Diagnostics.Add(slices.Concat(missing, wrong, bundle.CheckPlugins(i.kits)).AsWarnings()...)
	return nil
}

// build returns the bundle that clients would get, and the hidden text of each shown kit.
func (i *inspector) build() (*bundle.Bundle, map[string][]hidden.Finding, error) {
	b, faults := bundle.Build(i.current.Scope, i.kits)
	found, withholds := map[string][]hidden.Finding{}, false
	for _, k := range i.kits {
		m := b.Member(k.ID)
		if !slices.Contains(i.shown, k.ID) {
			continue
		}
		// Clashes with other installed kits are for `kit status` to report.
		if !m.Usable() || i.arrivals != nil && faults.HasErrors() {
			return nil, nil, faults.Only(diag.Error)
		}
		if !i.sources.IsBuiltin(k.Spec.Source) {
			found[k.ID] = hidden.InKit(m.Content)
		}
		withheld := i.current.Lock.Withheld(k.ID)
		if i.arrivals != nil {
			withheld = hidden.Addresses(found[k.ID])
		}
		k.Withhold(withheld)
		withholds = withholds || len(withheld) > 0
	}
	if withholds {
		b, _ = bundle.Build(i.current.Scope, i.kits) // With fewer items, it has no new fault.
	}
	return b, found, nil
}

// losses asks the named adapters, or else the workspace's. One that gives no answer is a warning.
func (i *inspector) losses(b *bundle.Bundle, adapters []string) (losses []Loss, err error) {
	profiles := b.Profiles
	if i.arrivals != nil && len(i.current.Lock.KitAdapters()) > 0 {
		profiles = slices.Concat(load.UsableKits(i.current).Bundle.Profiles, profiles)
	}
	i.Adapters.Define(profiles)
	for _, name := range adapters {
		if _, err := i.Adapters.Locate(name); err != nil {
			return nil, UnknownAdapterError{err}
		}
	}
	if len(adapters) == 0 {
		adapters = i.current.Config.Adapters
	}
	adapters = slices.Compact(slices.Sorted(slices.Values(adapters)))
	in := project.Input{Adapters: i.Adapters, Current: i.current, Config: i.current.Config, Active: adapters, Bundle: b}
	projected, err := project.OutputWithNewFolders(i.ctx, in)
	if err != nil {
		i.result.Diagnostics.Add(diag.Warnf("the losses are not known: %s", diag.From(err)[0].Summary))
		return nil, i.ctx.Err()
	}
	for _, answer := range projected.Answers {
		if answer.Failure != nil {
			cause := diag.From(answer.Failure)[0].Summary
			i.result.Diagnostics.Add(diag.Warnf("the losses of %s are not known: %s", answer.Name, cause))
			continue
		}
		i.result.Adapters = append(i.result.Adapters, answer.Name)
		losses = append(losses, groupLosses(answer)...)
	}
	return losses, nil
}

// lossesOf narrows losses to the items of one kit.
func lossesOf(id string, losses []Loss) []Loss {
	own := []Loss{}
	for _, loss := range losses {
		loss.Items = slices.DeleteFunc(slices.Clone(loss.Items), func(item string) bool { return kitOf(item) != id })
		if len(loss.Items) > 0 {
			own = append(own, loss)
		}
	}
	return own
}
