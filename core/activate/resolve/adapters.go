package resolve

import (
	"slices"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state"
)

// Activate adds adapters. fallback is the one to add if the workspace has none and none is named.
func Activate(current *plan.Snapshot, adapters []string, fallback string) (*Result, error) {
	r := Unchanged(current)
	r.Layer.Deactivated = false
	// A personal layer needs no kit of its own to give the project's to one more client.
	addsClient := current.IsPersonal() && len(adapters) > 0
	if len(r.Config.Kits) == 0 && r.Config.Text == nil && !addsClient {
		return nil, diag.Errorf("no kit is installed in %s", current.Name()).
			WithFix("Run `kit init`, or `kit install SOURCE`.")
	}
	if len(adapters)+len(r.Active()) > 0 {
		return r, r.addAdapters(adapters)
	}
	if !current.FollowsMerge() {
		return r, r.addAdapters([]string{fallback})
	}
	// Someone has deactivated the last adapter, and settling their merge must not bring in another.
	r.Warnings.Add(diag.Warnf("no adapter is active now, so no client sees the kits").
		WithDetail("As after `kit deactivate`, a plain `kit activate` adds %s once the old output is gone, "+
			"and `--check` fails until an adapter is active.", fallback).
		WithFix("Run `kit activate --adapter NAME` for each client that you use. `kit adapter list` shows the names."))
	return r, r.addAdapters(nil)
}

// WithAdapter adds one adapter to a workspace, which needs no kit for that.
func WithAdapter(current *plan.Snapshot, adapter string) (*Result, error) {
	r := Unchanged(current)
	return r, r.addAdapters([]string{adapter})
}

func (r *Result) addAdapters(names []string) error {
	all := slices.Concat(r.Config.Adapters, names)
	slices.Sort(all)
	return r.setAdapters(slices.Compact(all))
}

func (r *Result) setAdapters(names []string) error {
	config, err := r.Config.WithAdapters(names)
	if err == nil {
		r.Config = config
	}
	return err
}

// Deactivate removes the named adapters, or all if none is named.
func Deactivate(current *plan.Snapshot, adapters []string) (*Result, error) {
	r := Unchanged(current)
	if current.IsPersonal() {
		r.Layer.Deactivated = r.Layer.Deactivated || len(adapters) == 0 && r.Config.Text != nil
	}
	for _, name := range adapters {
		if !slices.Contains(r.Config.Adapters, name) && slices.Contains(r.Active(), name) {
			return nil, diag.Errorf("the adapter %q is the project's, not your own", name).
				WithFix("To take your kits out of all clients, run `kit deactivate`.")
		}
	}
	staying := slices.DeleteFunc(slices.Clone(r.Config.Adapters), func(name string) bool {
		return len(adapters) == 0 || slices.Contains(adapters, name)
	})
	return r, r.setAdapters(staying)
}

// dropAdaptersOf deactivates the adapters that a kit has brought, since they leave with it. The pin may be nil.
func (r *Result) dropAdaptersOf(pin *state.Pin) error {
	if pin == nil || len(pin.Adapters) == 0 {
		return nil
	}
	isLeaving := func(name string) bool { return state.FindAdapter(pin.Adapters, name) != nil }
	return r.setAdapters(slices.DeleteFunc(slices.Clone(r.Config.Adapters), isLeaving))
}
