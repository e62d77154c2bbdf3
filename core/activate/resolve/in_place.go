package resolve

import (
	"slices"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
)

// inPlaceID is the id of the kit that is made of what a project has in its clients' folders.
const inPlaceID = "existing"

// InPlace returns the settings with which that kit starts.
func InPlace() state.Spec {
	return state.Spec{Request: source.Request{ID: inPlaceID, Source: ".", Link: true, InPlace: true}}
}

// ShareInPlace adds that kit, unless the workspace has it, and some adapters.
func ShareInPlace(
	current *plan.Snapshot, sources *source.Sources, adapters []string, options Options,
) (*Result, error) {
	r := newResolver(current, sources, options)
	if err := r.addInPlace(); err != nil {
		return nil, err
	}
	return r.Result, r.addAdapters(adapters)
}

func (r *resolver) addInPlace() error {
	spec := InPlace()
	if at := slices.IndexFunc(r.Config.Kits, func(s state.Spec) bool { return s.InPlace }); at >= 0 {
		spec = r.Config.Kits[at]
	} else if other := r.Config.Kit(inPlaceID); other != nil {
		return diag.Errorf("another kit has the id %q", inPlaceID).At(other.At).
			WithFix(`Add this block under any free id, and run ` + "`kit install`" + `: kit "ID" { in_place = true }`)
	}
	arrival, err := r.open(spec, nil)
	if err != nil {
		return err
	}
	arrival.Named = true
	r.Requested = append(r.Requested, spec.ID)
	return r.add(arrival, spec)
}
