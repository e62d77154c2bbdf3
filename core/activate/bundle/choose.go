package bundle

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/audit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

// choose applies the workspace's only, exclude, rename and no_exec.
func (m *Member) choose() {
	if len(m.Spec.Only)+len(m.Spec.Exclude)+len(m.Spec.Rename) > 0 {
		m.checkAddresses()
		m.dropNotesOfOtherItems()
	}
	m.Items = slices.DeleteFunc(m.Items, func(item *kit.Item) bool { return !m.Chosen(item.Address()) })
	m.Processes = slices.DeleteFunc(m.Processes, func(p kit.Process) bool { return !m.Chosen(p.Address()) })
	m.Permissions = slices.DeleteFunc(m.Permissions, func(p manifest.Permissions) bool {
		return !m.Chosen(manifest.Address(sdk.KindPermissions, p.Name))
	})
	m.chooseGates()
	if m.Spec.NoExec {
		m.LeftOut = audit.MaskActions(m.Processes, m.ActionsFromGit())
		m.Disarm()
	}
}

// dropNotesOfOtherItems takes out what was noted in reading the items that the workspace does not want.
func (m *Member) dropNotesOfOtherItems() {
	unwanted := map[string]bool{}
	for _, item := range m.Items {
		if item.Main != nil && !m.Chosen(item.Address()) {
			unwanted[m.Files.Show(item.Main.Path)] = true
		}
	}
	isUnwanted := func(note diag.Diagnostic) bool { return unwanted[note.File] }
	narrowed := *m.Kit // Others hold the kit as it was read.
	narrowed.Notes = slices.DeleteFunc(slices.Clone(m.Notes), isUnwanted)
	narrowed.Skipped = slices.DeleteFunc(slices.Clone(m.Skipped), isUnwanted)
	m.Kit = &narrowed
}

// Chosen reports whether the workspace wants the item at an address such as "skill.review".
func (m *Member) Chosen(address string) bool {
	picks := func(pattern string) bool { return matches(pattern, address) }
	included := len(m.Spec.Only) == 0 || slices.ContainsFunc(m.Spec.Only, picks)
	return included && !slices.ContainsFunc(m.Spec.Exclude, picks) && !slices.Contains(m.Spec.Withheld, address)
}

// NameOf returns the name that an item has in the clients.
func (m *Member) NameOf(kind sdk.Kind, name string) string {
	if len(m.Spec.Rename) == 0 {
		return name
	}
	if renamed, ok := m.Spec.Rename[manifest.Address(kind, name)]; ok {
		return renamed
	}
	return name
}

// matches reports whether a glob picks an address. A glob without a kind picks that name in every kind.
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
	for _, kind := range manifest.Kinds() {
		if !kind.Selectable {
			continue
		}
		for _, declared := range m.Declared(kind) {
			addresses = append(addresses, manifest.Address(kind.Name, declared.Name))
		}
	}
	return addresses
}

func (m *Member) checkAddresses() {
	addresses := m.addresses()
	unknown := func(setting, pattern string) {
		m.diags.Add(diag.Errorf("%s names %q, and kit %q has no such item", setting, pattern, m.ID).At(m.Spec.At).
			WithFix("Name an item as KIND.NAME, such as skill.review.").Suggest(pattern, addresses))
	}
	checkPatterns := func(setting string, patterns []string) {
		for _, pattern := range patterns {
			if !slices.ContainsFunc(addresses, func(address string) bool { return matches(pattern, address) }) {
				unknown(setting, pattern)
			}
		}
	}
	checkPatterns("only", m.Spec.Only)
	checkPatterns("exclude", m.Spec.Exclude)
	for _, address := range slices.Sorted(maps.Keys(m.Spec.Rename)) {
		if !slices.Contains(addresses, address) {
			unknown("rename", address)
		}
		kind, _, _ := strings.Cut(address, ".")
		m.diags.Add(manifest.CheckName(kind, m.Spec.Rename[address], m.Spec.At)...)
	}
}
