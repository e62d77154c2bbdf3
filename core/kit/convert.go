package kit

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
)

// SkipFaultyFlows takes out of converted content each flow that kit refuses, and then those that borrow from it.
func SkipFaultyFlows(o *packaging.Overlay) {
	for o.HasFlows() {
		m, diags := manifest.Load(o.Files)
		if !diags.HasErrors() {
			diags = (&Kit{Manifest: m, Files: o.Files}).flowFaults()
		}
		if !skipFirstFaultyFlow(o, diags) {
			return
		}
	}
}

func (k *Kit) flowFaults() diag.List {
	c, diags := k.ResolveFlows(nil, "")
	diags.Add(c.CheckFlows(noOtherKits)...)
	return diags
}

// skipFirstFaultyFlow reports whether any of the errors was in a flow that it could take out.
func skipFirstFaultyFlow(o *packaging.Overlay, diags diag.List) bool {
	return slices.ContainsFunc(diags.Only(diag.Error), o.SkipFlow)
}
