package bundle

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/sdk"
)

// BuildPersonal is [Build] for a personal layer. Its kits and the project's are resolved together,
// since a client gets both. A personal kit gives way to a project's kit of the same id.
func BuildPersonal(project, personal []*installed.Kit) (*Bundle, diag.List) {
	b, diags := build(sdk.ScopeProject, installed.Join(project, personal), func(m *Member) bool {
		return slices.ContainsFunc(project, func(k *installed.Kit) bool { return k.ID == m.ID })
	})
	joined := *b
	b.Members = nil
	for _, k := range project {
		b.Beneath = append(b.Beneath, joined.Member(k.ID))
	}
	for _, k := range personal {
		m := joined.Member(k.ID)
		if b.IsBeneath(k.ID) {
			// Its copy and its pin stay, for when the project's kit goes.
			alone, _ := Build(sdk.ScopeProject, []*installed.Kit{k})
			m = alone.Members[0]
		}
		b.Members = append(b.Members, m)
	}
	return b, diags
}

// IsBeneath reports whether a kit is the project's, and the bundle that of its personal layer.
func (b *Bundle) IsBeneath(id string) bool {
	return slices.ContainsFunc(b.Beneath, func(m *Member) bool { return m.ID == id })
}

// InAnyLayer is [Bundle.Member] for the kit that the items with that id come from.
func (b *Bundle) InAnyLayer(id string) *Member {
	if at := slices.IndexFunc(b.Beneath, func(m *Member) bool { return m.ID == id }); at >= 0 {
		return b.Beneath[at]
	}
	return b.Member(id)
}

// ByLayer divides some items of the bundle between the project and its personal layer.
func (b *Bundle) ByLayer(items sdk.Bundle) (project, personal sdk.Bundle) {
	isProjects, isPersonal := map[string]bool{}, map[string]bool{}
	for _, item := range items.Items() {
		isProjects[item.ID()] = b.IsBeneath(item.Kit)
		isPersonal[item.ID()] = !isProjects[item.ID()]
	}
	return withoutItems(items, isPersonal), withoutItems(items, isProjects)
}

func withoutItems(all sdk.Bundle, ids map[string]bool) sdk.Bundle {
	return sdk.Bundle{
		Kits:        all.Kits,
		Skills:      without(all.Skills, sdk.ItemsOf(all.Skills), ids),
		Commands:    without(all.Commands, sdk.ItemsOf(all.Commands), ids),
		Agents:      without(all.Agents, sdk.ItemsOf(all.Agents), ids),
		Rules:       without(all.Rules, sdk.ItemsOf(all.Rules), ids),
		Docs:        without(all.Docs, sdk.ItemsOf(all.Docs), ids),
		Flows:       without(all.Flows, sdk.ItemsOf(all.Flows), ids),
		Hooks:       without(all.Hooks, sdk.ItemsOf(all.Hooks), ids),
		Servers:     without(all.Servers, sdk.ItemsOf(all.Servers), ids),
		Permissions: without(all.Permissions, sdk.ItemsOf(all.Permissions), ids),
	}
}
