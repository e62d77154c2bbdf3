package ops

import (
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Listing is what is installed, and what is built in.
type Listing struct {
	Installed []Listed `json:"installed"`
	Builtin   []Listed `json:"builtin"`
	Adapters  []string `json:"adapters"`
	// Personal and User are the other layers that a project's clients get, if they have anything.
	Personal *Layer `json:"personal,omitempty"`
	User     *Layer `json:"user,omitempty"`
	ListingViews
}

// Layer is the kits and the adapters of one workspace file.
type Layer struct {
	Installed []Listed `json:"installed"`
	Adapters  []string `json:"adapters"`
}

// Listed is one kit.
type Listed struct {
	ID          string `json:"id"`
	Version     string `json:"version,omitempty"`
	Source      string `json:"source"`
	Link        bool   `json:"link,omitempty"`
	InPlace     bool   `json:"in_place,omitempty"`
	Description string `json:"description,omitempty"`
}

// List reads no more than the workspace file, the lock and the built-in manifests.
func (m *Manager) List() (*Listing, error) {
	own, err := readLayer(m.Workspace)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Installed: own.Installed, Adapters: own.Adapters}
	if m.Workspace.Scope == sdk.ScopeProject {
		listing.Personal = otherLayer(m.Workspace.Personal())
		if user, err := workspace.Global(m.Workspace.Machine); err == nil {
			listing.User = otherLayer(user)
		}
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

func readLayer(w *workspace.Workspace) (*Layer, error) {
	config, err := state.ReadConfig(w)
	if err != nil {
		return nil, err
	}
	lock, err := state.ReadLock(w)
	if err != nil {
		return nil, err
	}
	layer := &Layer{Installed: []Listed{}, Adapters: append([]string{}, config.Adapters...)}
	for _, spec := range config.Kits {
		layer.Installed = append(layer.Installed, listed(spec, lock))
	}
	return layer, nil
}

// otherLayer returns nil for a layer that has nothing. Its own commands report one that cannot be read.
func otherLayer(w *workspace.Workspace) *Layer {
	layer, err := readLayer(w)
	if err != nil || len(layer.Installed)+len(layer.Adapters) == 0 {
		return nil
	}
	return layer
}

func listed(spec state.Spec, lock *state.Lock) Listed {
	entry := Listed{ID: spec.ID, Source: spec.Source, Link: spec.Link, InPlace: spec.InPlace}
	if pin := lock.Pin(spec.ID); pin != nil {
		entry.Version = pin.Version
	}
	return entry
}
