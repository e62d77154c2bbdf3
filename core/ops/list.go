package ops

import (
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
)

// Listing is what is installed, and what is built in.
type Listing struct {
	Installed []Listed `json:"installed"`
	Builtin   []Listed `json:"builtin"`
	Adapters  []string `json:"adapters"`
	ListingViews
}

// Listed is one kit.
type Listed struct {
	ID          string `json:"id"`
	Version     string `json:"version,omitempty"`
	Source      string `json:"source"`
	Link        bool   `json:"link,omitempty"`
	Description string `json:"description,omitempty"`
}

// List reads no more than the workspace file, the lock and the built-in manifests.
func (m *Manager) List() (*Listing, error) {
	config, err := state.ReadConfig(m.Workspace)
	if err != nil {
		return nil, err
	}
	lock, err := state.ReadLock(m.Workspace)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Installed: []Listed{}, Adapters: append([]string{}, config.Adapters...)}
	for _, spec := range config.Kits {
		listing.Installed = append(listing.Installed, listed(spec, lock))
	}
	sources := source.Sources{Catalog: m.Catalog}
	listing.Builtin, err = parallel.Map(sources.Builtins(), func(id string) (Listed, error) {
		files, _ := source.Builtin(m.Catalog, id)
		// The flows and schemas are nine tenths of a manifest, and say nothing that is listed.
		k, diags := manifest.Load(tree.New(id, files.File(manifest.FileName)))
		if k == nil {
			return Listed{}, diags
		}
		return Listed{ID: id, Version: k.Version, Source: id, Description: k.Description}, nil
	})
	return listing, err
}

func listed(spec state.Spec, lock *state.Lock) Listed {
	entry := Listed{ID: spec.ID, Source: spec.Source, Link: spec.Link}
	if pin := lock.Pin(spec.ID); pin != nil {
		entry.Version = pin.Version
	}
	return entry
}
