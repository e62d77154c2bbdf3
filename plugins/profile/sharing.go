package profile

import "slices"

// This file says how a client can be given instructions that were written for another.

// NeedsNestedFromHook reports whether only kit's hook can give the client another's instructions for a subfolder.
func (p *Profile) NeedsNestedFromHook() bool {
	return p.Instructions != nil && p.NeedsRulesFromHook() && !p.ImportsByRule(true) && p.NestedImporter() == ""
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
