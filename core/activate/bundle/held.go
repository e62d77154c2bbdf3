package bundle

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/layout"
	"github.com/kit/kit/plugins/sdk"
)

// This file is about the project's own items, which some clients have without kit.

// hold notes the files that have an item already, if there are any. source is nil for a hook or a server.
func (b *builder) hold(m *Member, item sdk.Item, address string, source *kit.Item) {
	held := layout.Held{Item: item, Files: m.Holders[address]}
	if held.Files == nil {
		return
	}
	if item.Kind == sdk.KindRule {
		held.IsForPaths = len(source.Globs()) > 0
	}
	if item.Kind == sdk.KindRule && !held.IsForPaths {
		held.Text = source.Doc.Body
	}
	b.Held = append(b.Held, held)
}

// NativeGuards names, for each hook, the adapters whose clients have it without kit.
func (m *Member) NativeGuards() (native map[string][]string) {
	for address := range m.Holders {
		kind, _, _ := strings.Cut(address, ".")
		readers := m.ReadersOf(address)
		if readers == nil || kind != string(sdk.KindHook) {
			continue
		}
		if native == nil {
			native = map[string][]string{}
		}
		native[address] = readers
	}
	return native
}

// skipFaultyItems lets the project's other items through, since its clients go on reading a faulty one.
func (m *Member) skipFaultyItems() {
	lenient := *m.Kit // Others hold the kit as it was read.
	lenient.Skip(m.diags.Only(diag.Error))
	m.Kit, m.diags = &lenient, m.diags.Only(diag.Warning)
}

// WithoutNative returns items less the agents, hooks and permissions that an adapter's client has without kit.
// The layout sees to the other kinds.
func (b *Bundle) WithoutNative(items sdk.Bundle, adapter string) sdk.Bundle {
	has := map[string]bool{}
	for _, h := range b.Held {
		has[h.ID()] = slices.ContainsFunc(h.Files, func(f profile.Holder) bool { return f.Reader == adapter })
	}
	if len(has) == 0 {
		return items
	}
	items.Agents = without(items.Agents, sdk.ItemsOf(items.Agents), has)
	// kit's own hook checks a client's rules too, since the client's matcher misses everyday spellings.
	items.Hooks = slices.DeleteFunc(slices.Clone(items.Hooks), func(hook sdk.Hook) bool {
		return has[hook.ID()] && hook.Kind != sdk.KindPermissions
	})
	items.Permissions = without(items.Permissions, sdk.ItemsOf(items.Permissions), has)
	return items
}

// without returns a list less the elements whose items are in a set of ids.
func without[T any](list []T, items []sdk.Item, ids map[string]bool) (rest []T) {
	for i, item := range items {
		if !ids[item.ID()] {
			rest = append(rest, list[i])
		}
	}
	return rest
}
