// Package load is the second stage of a command. It reads all kits of the next workspace file, the arriving
// and the installed ones, and joins them into one bundle. Commands differ in what they make of a fault.
package load

import (
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
)

// Result is the kits of a workspace, ready for the adapters.
type Result struct {
	// Bundle is nil if the kits were not loaded.
	Bundle *bundle.Bundle
	// PutOffActivation means that the output stays as it is until a missing dependency is installed.
	PutOffActivation bool
	Warnings         diag.List
	// Notes has the warnings of reading the kits and their items.
	Notes diag.List
}

// Kits fails if a kit does not load. A dependency that is missing is only a warning, since it may be installed next.
func Kits(current *plan.Snapshot, resolved *resolve.Result) (*Result, error) {
	loaded, missing, err := build(current, resolved)
	for _, fault := range missing.AsWarnings() {
		loaded.Warnings.Add(fault.WithFix("%s Until then nothing is activated.", fault.Fix))
		loaded.PutOffActivation = true
	}
	return loaded, err
}

// CompleteKits also fails if a dependency is missing.
func CompleteKits(current *plan.Snapshot, resolved *resolve.Result) (*Result, error) {
	loaded, missing, err := build(current, resolved)
	return loaded, append(diag.From(err), missing...).Err()
}

// KitsIfPossible never fails, so that a broken kit does not keep anyone from taking its output away.
// It loads nothing if no adapter is left that would need the kits.
func KitsIfPossible(current *plan.Snapshot, resolved *resolve.Result) (*Result, error) {
	if len(resolved.Active()) == 0 {
		return &Result{}, nil
	}
	loaded, err := Kits(current, resolved)
	// The user wants output taken away now, and a missing dependency is no reason to wait with that.
	loaded.PutOffActivation = false
	if err != nil {
		loaded.Bundle = nil
		loaded.Warnings.Add(diag.Warnf("the other adapters' output is left as it is, since the kits do not load").
			WithFix("Run `kit activate` to see why."))
	}
	return loaded, nil
}

// UsableKits returns a bundle of the installed kits that load, and each fault of the others as a warning.
func UsableKits(current *plan.Snapshot) *Result {
	b, kits, diags := bundleAll(current, resolve.Unchanged(current))
	missing, wrong := bundle.CheckDependencies(kits)
	loaded := &Result{Bundle: b}
	loaded.Warnings.Add(slices.Concat(diags, missing, wrong).Only(diag.Error).AsWarnings()...)
	loaded.Warnings.Add(bundle.CheckPlugins(kits)...)
	loaded.Warnings.Add(state.UnusedExtensions(current.Workspace, current.Config)...)
	return loaded
}

// build bundles all kits, and returns the dependencies that are missing apart from all other faults.
func build(current *plan.Snapshot, resolved *resolve.Result) (loaded *Result, missing diag.List, err error) {
	b, kits, diags := bundleAll(current, resolved)
	if diags.HasErrors() {
		return &Result{}, nil, diags.Only(diag.Error)
	}
	loaded = &Result{Bundle: b, Notes: diags}
	loaded.Warnings.Add(bundle.CheckPlugins(kits)...)
	loaded.Warnings.Add(state.UnusedExtensions(current.Workspace, resolved.Config)...)
	missing, faults := bundle.CheckDependencies(kits)
	return loaded, missing, faults.Err()
}

// bundleAll bundles the kits that load, and returns them. Those of a personal layer are joined with the project's.
func bundleAll(current *plan.Snapshot, resolved *resolve.Result) (*bundle.Bundle, []*installed.Kit, diag.List) {
	kits, diags := each(current, resolved)
	if current.Project == nil {
		b, faults := bundle.Build(current.Scope, kits)
		return b, kits, append(diags, faults...)
	}
	beneath, ofProject := each(current.Project, resolve.Unchanged(current.Project))
	b, faults := bundle.BuildPersonal(beneath, kits)
	for _, m := range b.Beneath {
		// The project's own commands give its warnings.
		faults = slices.DeleteFunc(faults, func(d diag.Diagnostic) bool { return slices.Contains(m.Warnings(), d) })
	}
	return b, installed.Join(beneath, kits), slices.Concat(ofProject.Only(diag.Error), diags, faults)
}

// each returns the kits that load, with their variables bound, and the diagnostics of all.
func each(current *plan.Snapshot, resolved *resolve.Result) (kits []*installed.Kit, diags diag.List) {
	type attempt struct {
		kit   *installed.Kit
		diags diag.List
	}
	attempts, _ := parallel.Map(resolved.Config.Kits, func(spec state.Spec) (attempt, error) {
		k, diags := one(current, resolved.Arrivals[spec.ID], spec)
		return attempt{k, diags}, nil
	})
	for _, a := range attempts {
		diags.Add(a.diags...)
		if !a.diags.HasErrors() {
			kits = append(kits, a.kit)
		}
	}
	return kits, diags
}

func one(current *plan.Snapshot, arrival *resolve.Arrival, spec state.Spec) (*installed.Kit, diag.List) {
	if arrival == nil {
		return current.LoadInstalled(spec)
	}
	k, diags := installed.Bind(current.Workspace, arrival.Kit, spec)
	if diags.HasErrors() {
		diags = resolve.WithItemFaults(diags, arrival.Kit)
	}
	return k, diags
}
