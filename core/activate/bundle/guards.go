package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/plugins/sdk"
)

// PinnedPermissions returns the kit's permissions, with the names that its items have in the clients.
func (m *Member) PinnedPermissions() []manifest.Permissions {
	var pairs []string
	add := func(name, renamed string, forms ...string) {
		for _, form := range forms {
			pairs = append(pairs, "\n"+fmt.Sprintf(form, name), "\n"+fmt.Sprintf(form, renamed))
		}
	}
	for address, renamed := range m.Spec.Rename {
		switch kind, name, _ := strings.Cut(address, "."); sdk.Kind(kind) {
		case sdk.KindServer:
			add(name, renamed, "mcp__%s__", "mcp__%s\n")
		case sdk.KindAgent:
			add(name, renamed, "Task(%s)", "Agent(%s)")
		case sdk.KindSkill, sdk.KindCommand:
			add(name, renamed, "Skill(%s)")
		}
	}
	if pairs == nil {
		return m.Permissions
	}
	replacer := strings.NewReplacer(pairs...)
	follow := func(rules []string) (renamed []string) {
		for _, rule := range rules {
			// The line ends make a replacement hold only for a whole name.
			renamed = append(renamed, strings.Trim(replacer.Replace("\n"+rule+"\n"), "\n"))
		}
		return renamed
	}
	pinned := slices.Clone(m.Permissions)
	for i, p := range pinned {
		pinned[i].Deny, pinned[i].Ask, pinned[i].Allow = follow(p.Deny), follow(p.Ask), follow(p.Allow)
	}
	return pinned
}

// PathRules lists the kit's rules for some paths.
func (m *Member) PathRules() (rules []state.PathRule) {
	for _, item := range m.Items {
		if item.Kind == sdk.KindRule && len(item.Globs()) > 0 {
			rules = append(rules, state.PathRule{Name: item.Name, Paths: item.Globs()})
		}
	}
	return rules
}

func (m *Member) itemOf(kind sdk.Kind, name string) sdk.Item {
	return sdk.Item{Kit: m.ID, Kind: kind, Name: m.NameOf(kind, name)}
}

func (b *builder) addPermissions(m *Member) {
	for _, p := range m.PinnedPermissions() {
		item := m.itemOf(sdk.KindPermissions, p.Name)
		b.hold(m, item, manifest.Address(sdk.KindPermissions, p.Name), nil)
		b.Permissions = append(b.Permissions,
			sdk.Permissions{Item: item, Reason: p.Reason, Deny: p.Deny, Ask: p.Ask, Allow: p.Allow})
	}
}

// addGuardHooks adds kit's own hooks: the one that checks permissions, and the one that says if guards are off.
func (b *builder) addGuardHooks(m *Member) {
	var guards []sdk.Item
	for _, p := range m.Permissions {
		if p.Restricts() {
			item := m.itemOf(sdk.KindPermissions, p.Name)
			b.Hooks = append(b.Hooks, sdk.Hook{Item: item, Event: sdk.PreTool})
			guards = append(guards, item)
		}
	}
	for _, p := range m.Processes {
		if p.IsGuard() {
			guards = append(guards, m.itemOf(sdk.KindHook, p.Name))
		}
	}
	// One guard stands for all, unless a client may have that one without kit.
	if !m.Spec.InPlace {
		guards = guards[:min(len(guards), 1)]
	}
	for _, guard := range guards {
		b.Hooks = append(b.Hooks, sdk.Hook{Item: guard, Event: sdk.SessionStart, WatchesGuards: true})
	}
}
