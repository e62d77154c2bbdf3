package profile

import (
	"slices"

	"github.com/kit/kit/plugins/sdk"
)

// This file says how a client can be given instructions that were written for another.

// NeedsNestedFromHook reports whether only kit's hook can give the client another's instructions for a subfolder.
func (p *Profile) NeedsNestedFromHook() bool {
	return p.Instructions != nil && p.NeedsRulesFromHook() && !p.ImportsByRule(true) && p.NestedImporter() == ""
}

// NeedsNamedRulesFromHook reports whether the client has just one file of instructions, and can take from kit's hook
// the text of each rule that this file only names.
func (p *Profile) NeedsNamedRulesFromHook() bool {
	b := p.Instructions
	hasOneFile := b != nil && b.List == nil && p.Rules == nil && len(b.Reads)+min(len(b.ReadsFirst), 1) == 1
	return hasOneFile && p.WarnsAtStart() && !slices.Contains(p.Hooks.NoContext, string(sdk.SessionStart))
}

// ImportsByRule reports whether a rule can make the client load a file: at the root, or in a subfolder.
func (p *Profile) ImportsByRule(inSubfolder bool) bool {
	return p.Rules != nil && p.Rules.Import != "" && (p.Rules.Nested || !inSubfolder)
}

// NestedImporter returns the client's own file in a subfolder, if that can bring in another, and otherwise "".
func (p *Profile) NestedImporter() string {
	if b := p.Instructions; b != nil && b.Imports && b.Own != AgentsFile && slices.Contains(b.Nested, b.Own) {
		return b.Own
	}
	return ""
}
