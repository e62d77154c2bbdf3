package resolve

import (
	"slices"

	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
)

// Offer is what a catalog adds to the request for one of its entries.
type Offer struct {
	// Ref is the catalog's, which a kit takes unless it has or is given another.
	Ref string
	// Origin is where the catalog was when it was read. Taking that commit needs no network.
	Origin source.Origin
	// Item is the address of the one item that is asked for, or "" for the whole kit.
	Item string
}

// originFor returns the catalog's commit if that is what a request leads to, and otherwise nil. o may be nil.
func (o *Offer) originFor(wanted source.Request) *source.Origin {
	if o == nil || wanted.Ref != o.Ref || wanted.Version != "" {
		return nil
	}
	return &o.Origin
}

// letIn widens the settings that a kit has so far, which are empty for a new one, to what is asked for. o may be nil.
func (o *Offer) letIn(spec *state.Spec) {
	if o == nil {
		return
	}
	if o.Item == "" {
		spec.Only = nil
		return
	}
	isWhole := spec.ID != "" && len(spec.Only) == 0
	if !isWhole && !slices.Contains(spec.Only, o.Item) {
		spec.Only = append(slices.Clone(spec.Only), o.Item)
	}
	spec.Exclude = slices.DeleteFunc(slices.Clone(spec.Exclude), func(address string) bool { return address == o.Item })
}
