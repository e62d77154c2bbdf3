package ops

import (
	"context"
	"slices"

	"github.com/kit/kit/core/diag"
)

// Activate adds adapters and brings the output of all up to date. fallback is
// the adapter to add if the workspace has none and none is named.
func (m *Manager) Activate(ctx context.Context, adapters []string, fallback string, options Options) (*Report, error) {
	return m.transactBy(ctx, &shortcut{adapters: adapters}, options, func(d *draft) error {
		if len(d.config.Kits) == 0 && d.config.Text == nil {
			return diag.Errorf("no kit is installed in %s", m.Workspace.Name()).WithFix("Run `kit init`, or `kit install SOURCE`.")
		}
		d.needsKits = true
		if len(adapters)+len(d.config.Adapters) == 0 && !d.afterMerge() {
			return d.addAdapters([]string{fallback})
		}
		return d.addAdapters(adapters)
	})
}

func (d *draft) addAdapters(names []string) (err error) {
	d.config, err = d.config.WithAdapters(slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.config.Adapters, names)))))
	return err
}

// Deactivate removes the output of the named adapters, or of all. It does not need them for that.
func (m *Manager) Deactivate(ctx context.Context, adapters []string, options Options) (*Report, error) {
	return m.transact(ctx, options, func(d *draft) (err error) {
		for _, name := range adapters {
			if _, unknown := m.Adapters.Locate(name); unknown != nil && !slices.Contains(d.config.Adapters, name) && !d.site.Record.Names(name) {
				return unknown
			}
		}
		d.removesOnly = true
		d.config, err = d.config.WithAdapters(slices.DeleteFunc(slices.Clone(d.config.Adapters), func(name string) bool {
			return len(adapters) == 0 || slices.Contains(adapters, name)
		}))
		return err
	})
}
