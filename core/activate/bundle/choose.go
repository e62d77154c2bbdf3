package bundle

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

// choose applies the workspace's only, exclude, rename and no_exec.
func (m *Member) choose() {
	if len(m.Spec.Only)+len(m.Spec.Exclude)+len(m.Spec.Rename) > 0 {
		m.checkAddresses()
	}
	m.Items = slices.DeleteFunc(m.Items, func(item *kit.Item) bool { return !m.Chosen(item.Address()) })
	m.Processes = slices.DeleteFunc(m.Processes, func(p kit.Process) bool { return !m.Chosen(p.Address()) })
	m.chooseGates()
	if m.Spec.NoExec {
		m.Disarm()
	}
}

// Chosen reports whether the workspace wants the item at an address such as "skill.review".
func (m *Member) Chosen(address string) bool {
	picks := func(pattern string) bool { return matches(pattern, address) }
	return (len(m.Spec.Only) == 0 || slices.ContainsFunc(m.Spec.Only, picks)) && !slices.ContainsFunc(m.Spec.Exclude, picks)
}

// NameOf returns the name that an item has in the clients.
func (m *Member) NameOf(kind sdk.Kind, name string) string {
	if len(m.Spec.Rename) == 0 {
		return name
	}
	if renamed, ok := m.Spec.Rename[string(kind)+"."+name]; ok {
		return renamed
	}
	return name
}

// matches takes a glob, and a name without a kind for that name of any kind.
func matches(pattern, address string) bool {
	if !strings.Contains(pattern, ".") {
		pattern = "*." + pattern
	}
	matched, _ := path.Match(pattern, address)
	return matched
}

// addresses lists all that the workspace can name in the kit.
func (m *Member) addresses() []string {
	var addresses []string
	for _, item := range m.Items {
		addresses = append(addresses, item.Address())
	}
	for _, f := range m.Flows {
		addresses = append(addresses, flowAddress(f.Name()))
	}
	for _, hook := range m.Hooks {
		addresses = append(addresses, "hook."+hook.Name)
	}
	for _, server := range m.Servers {
		addresses = append(addresses, "mcp."+server.Name)
	}
	return addresses
}

func (m *Member) checkAddresses() {
	addresses := m.addresses()
	unknown := func(setting, pattern string) {
		m.diags.Add(diag.Errorf("%s names %q, and kit %q has no such item", setting, pattern, m.ID).At(m.Spec.At).
			WithFix("Name an item as KIND.NAME, such as skill.review.").Suggest(pattern, addresses))
	}
	for i, pattern := range slices.Concat(m.Spec.Only, m.Spec.Exclude) {
		setting := "exclude"
		if i < len(m.Spec.Only) {
			setting = "only"
		}
		if !slices.ContainsFunc(addresses, func(address string) bool { return matches(pattern, address) }) {
			unknown(setting, pattern)
		}
	}
	for _, address := range slices.Sorted(maps.Keys(m.Spec.Rename)) {
		if !slices.Contains(addresses, address) {
			unknown("rename", address)
		}
		kind, _, _ := strings.Cut(address, ".")
		m.diags.Add(manifest.CheckName(kind, m.Spec.Rename[address], m.Spec.At)...)
	}
}
