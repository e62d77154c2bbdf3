package resolve

import (
	"cmp"
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// In their own tool, each plugin has a namespace, so two plugins of one marketplace may use the same name.
// In kit all share one. The later plugin's item is renamed in the workspace file, or excluded if it is the same.

// avoidClashes settles the names that a new plugin shares with the others of its marketplace.
func (i *installer) avoidClashes(arrival *Arrival, spec *state.Spec) {
	if i.claimed == nil {
		i.claimed = map[string]string{}
		for _, other := range i.current.Stored.Kits {
			if other.Source != spec.Source || other.Plugin == "" {
				continue
			}
			if k, _ := installed.Load(i.current.Workspace, other); k != nil {
				for _, item := range namedItems(k.Kit, other) {
					i.claim(item, cmp.Or(other.Rename[item.address], item.name))
				}
			}
		}
	}
	if i.current.Stored.Kit(spec.ID) != nil {
		return
	}
	for _, item := range namedItems(arrival.Kit, *spec) {
		name := cmp.Or(spec.Rename[item.address], item.name)
		other, taken := i.claimed[item.kind.NameKey(name)]
		at := spec.ID + "/" + item.address
		switch {
		case !taken || spec.Rename[item.address] != "":
		case other == item.sum && item.sum != "":
			spec.Exclude = append(slices.Clone(spec.Exclude), item.address)
			arrival.Notes.Add(diag.Warnf("another plugin has the same item, so it is excluded in %s",
				workspace.ConfigFile).In(at))
		default:
			name = manifest.Slug(spec.ID + "-" + name)
			spec.Rename[item.address] = name
			arrival.Notes.Add(diag.Warnf("another plugin has an item of this name, so it is renamed in %s",
				workspace.ConfigFile).In(at))
		}
		i.claim(item, name)
	}
}

func (i *installer) claim(item namedItem, name string) {
	key := item.kind.NameKey(name)
	if _, taken := i.claimed[key]; !taken {
		i.claimed[key] = item.sum
	}
}

// namedItem is an item whose name clients show. sum is a digest of its files, and "" for a server.
type namedItem struct {
	kind               manifest.Kind
	address, name, sum string
}

// namedItems lists those items of a kit that its settings let in.
func namedItems(k *kit.Kit, spec state.Spec) (items []namedItem) {
	add := func(kind sdk.Kind, name, sum string) {
		item := namedItem{kind: manifest.KindOf(kind), address: manifest.Address(kind, name), name: name, sum: sum}
		if (&bundle.Member{Spec: spec}).Chosen(item.address) {
			items = append(items, item)
		}
	}
	for _, item := range k.Items {
		if manifest.KindOf(item.Kind).Namespace == "" {
			continue
		}
		// A file that cannot be read is the same as no other, and is reported when the kit is loaded.
		var sum string
		if f := k.Files.File(item.Path); f != nil {
			sum, _ = f.Sum()
		} else {
			sum, _ = k.Files.Sub(item.Path).Sum()
		}
		add(item.Kind, item.Name, sum)
	}
	for _, server := range k.Servers {
		add(sdk.KindServer, server.Name, "")
	}
	return items
}
