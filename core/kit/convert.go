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
			var c *Content
			c, diags = (&Kit{Manifest: m, Files: o.Files}).ResolveFlows(nil, "")
			diags.Add(c.CheckFlows(func(string) *Content { return nil })...)
		}
		if !slices.ContainsFunc(diags.Only(diag.Error), o.SkipFlow) {
			return
		}
	}
}
